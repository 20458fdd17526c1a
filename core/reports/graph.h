#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"

// Reports on the call graph. They trim and order it as pprof does, so that the results agree.
namespace emberline {

/// pprof's trimming options.
struct TrimOptions {
  /// The most nodes to keep, or 0 for no limit.
  std::uint32_t node_count = 80;
  /// Nodes and edges under these fractions of the view's cost are dropped. Each is from 0 to 1.
  double node_fraction = 0.005;
  double edge_fraction = 0.001;
  /// If false, the three limits above are ignored.
  bool trim = true;
  /// Ranks the rows of a table by total cost instead of self cost.
  bool cum = false;
};

struct GraphOptions : TrimOptions {
  /// Gives the graph one node for each call path instead of one for each row.
  bool call_tree = false;
};

struct GraphEdge {
  /// `from` and `to` are indices into `Graph::nodes`.
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::int64_t weight = 0;
  bool inlined = false;
  /// Whether the edge stands for calls through nodes that were trimmed.
  bool residual = false;
};

/// What trimming left out.
struct Trimmed {
  /// The number of nodes before any trimming.
  std::uint32_t all_nodes = 0;
  /// The number of nodes under `node_cutoff`. `node_count` may have removed more.
  std::uint32_t dropped_nodes = 0;
  std::uint32_t dropped_edges = 0;
  std::int64_t node_cutoff = 0;
  std::int64_t edge_cutoff = 0;
  /// The sum of the self costs of the nodes that remain.
  std::int64_t shown = 0;
};

struct Graph : Summary, Trimmed {
  std::vector<Row> nodes;
  std::vector<GraphEdge> edges;
};

/// Returns the call graph, trimmed as pprof trims it for drawing.
Graph graph(const Analysis& analysis, const GraphOptions& options);

/// A caller or callee of a row, with the cost of the calls between the two.
struct Neighbour : Place {
  std::int64_t weight = 0;
  bool inlined = false;
};

struct Calls : Row {
  /// Both lists are sorted heaviest first.
  std::vector<Neighbour> callers;
  std::vector<Neighbour> callees;
};

struct CallTable : Summary, Trimmed {
  std::vector<Calls> rows;
};

/// Returns the rows that trimming leaves, each with its callers and callees, like pprof's `tree`.
CallTable tree(const Analysis& analysis, const TrimOptions& options);

/// Like `tree`, but untrimmed and only for the rows whose printed name matches `pattern`, as in
/// pprof's `peek`. Throws if no row matches.
CallTable peek(const Analysis& analysis, const std::string& pattern, bool cum = false);

}  // namespace emberline
