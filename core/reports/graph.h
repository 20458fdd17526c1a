#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"

namespace emberline {

/// pprof's trimming options.
struct TrimOptions {
  /// 0 is no limit.
  std::uint32_t node_count = 80;
  double node_fraction = 0.005;
  double edge_fraction = 0.001;
  /// False turns off the three above.
  bool trim = true;
  /// Ranks by total, not by self.
  bool cum = false;
};

struct GraphOptions : TrimOptions {
  /// One node for each call path.
  bool call_tree = false;
};

struct GraphEdge {
  /// Indices into `Graph::nodes`.
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::int64_t weight = 0;
  bool inlined = false;
  /// It bridges nodes that were trimmed.
  bool residual = false;
};

/// What trimming left out.
struct Trimmed {
  /// Nodes before any trimming.
  std::uint32_t all_nodes = 0;
  /// Nodes under `node_cutoff`; `node_count` may have cut more.
  std::uint32_t dropped_nodes = 0;
  std::uint32_t dropped_edges = 0;
  std::int64_t node_cutoff = 0;
  std::int64_t edge_cutoff = 0;
  /// The sum of self over the nodes that are shown.
  std::int64_t shown = 0;
};

struct Graph : Summary, Trimmed {
  std::vector<Row> nodes;
  std::vector<GraphEdge> edges;
};

/// The call graph, trimmed as pprof trims one for drawing.
Graph graph(const Analysis& analysis, const GraphOptions& options);

struct Neighbour : Place {
  std::int64_t weight = 0;
  bool inlined = false;
};

struct Calls : Row {
  /// Heaviest first.
  std::vector<Neighbour> callers;
  std::vector<Neighbour> callees;
};

struct CallTable : Summary, Trimmed {
  std::vector<Calls> rows;
};

/// pprof's `tree`: the rows that trimming leaves, each with its callers and callees.
CallTable tree(const Analysis& analysis, const TrimOptions& options);

/// pprof's `peek`: the same, untrimmed, for the rows whose printed name matches `pattern`.
CallTable peek(const Analysis& analysis, const std::string& pattern, bool cum = false);

}  // namespace emberline
