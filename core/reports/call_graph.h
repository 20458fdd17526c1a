#pragma once
#include <cstdint>
#include <vector>

#include "core/reports/rows.h"

namespace emberline {

/// The nodes and edges of a view's call graph, from which nodes can be removed.
class CallGraph {
 public:
  struct Node {
    RowId row{};
    Cost cost;
    Inlining inlined = Inlining::never;
    bool removed = false;
  };
  struct Edge {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Weight weight;
    bool inlined = true;
    bool residual = false;
  };

  /// One node for each row.
  static CallGraph of_rows(const Analysis& analysis);
  /// One node for each call path whose total's magnitude is at least `cutoff`. The paths under it
  /// are only counted, since there may be millions.
  static CallGraph of_paths(const Analysis& analysis, std::int64_t cutoff);

  /// Summed anew from the samples, once a sample. An edge bridges the nodes that were removed.
  std::vector<Edge> edges() const;

  /// Node 0 stands for the root and for paths under the cutoff, and is always removed.
  std::vector<Node> nodes;
  std::uint32_t paths_left_out = 0;

 private:
  explicit CallGraph(const Analysis& analysis) : nodes{{.removed = true}}, analysis_(&analysis) {}
  std::uint32_t node_of(NodeId node) const;

  const Analysis* analysis_;
  /// Empty in a graph of rows.
  Column<NodeId, std::uint32_t> path_of_;
};

}  // namespace emberline
