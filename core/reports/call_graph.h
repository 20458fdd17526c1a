#pragma once
#include <cstdint>
#include <vector>

#include "core/reports/rows.h"

namespace emberline {

/// A view's call graph before trimming. The caller marks nodes as `removed`, and then asks for the
/// edges between the remaining ones. The graph must not outlive its `Analysis`.
class CallGraph {
 public:
  struct Node {
    RowId row{};
    Cost cost;
    Inlining inlined = Inlining::never;
    bool removed = false;
    /// An edge is left out unless one of its ends is wanted.
    bool is_wanted = true;
  };
  struct Edge {
    /// `from` and `to` are indices into `nodes`.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Weight weight;
    /// Whether every call that was counted for this edge was inlined.
    bool inlined = true;
    /// Whether some of the calls went through nodes that were removed.
    bool residual = false;
  };

  /// Builds a graph with one node for each row. A node's index is its `RowId`.
  static CallGraph of_rows(const Analysis& analysis);
  /// Builds a graph with one node for each call path whose total has a magnitude of at least
  /// `cutoff`. Lighter paths are only counted in `paths_left_out`, since there may be millions.
  /// Throws if more than a million nodes remain.
  static CallGraph of_paths(const Analysis& analysis, std::int64_t cutoff);

  /// Computes the edges in one pass over the frame tree. If `b` was removed, the stack `a;b;c`
  /// gives a residual edge from `a` to `c`. A sample counts once for each edge, and no node has an
  /// edge to itself.
  std::vector<Edge> edges() const;

  /// Node 0 stands for the root and for paths under the cutoff, and is always removed.
  std::vector<Node> nodes;
  std::uint32_t paths_left_out = 0;

 private:
  explicit CallGraph(const Analysis& analysis) : nodes{{.removed = true}}, analysis_(&analysis) {}
  std::uint32_t node_of(NodeId node) const;

  const Analysis* analysis_;
  /// Maps a node of the frame tree to an index into `nodes`. It is empty in a graph of rows.
  Column<NodeId, std::uint32_t> path_of_;
};

}  // namespace emberline
