#include "core/reports/call_graph.h"

#include <cstdlib>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/error.h"
#include "core/model/stack_builder.h"

namespace emberline {
namespace {

constexpr std::size_t kMostPaths = 1'000'000;

}  // namespace

CallGraph CallGraph::of_rows(const Analysis& analysis) {
  CallGraph graph(analysis);
  const auto costs = row_costs(analysis);
  for (const RowId id : analysis.rows().all()) {
    graph.nodes.push_back({id, (*costs)[id], costs->inlined[index_of(id)]});
  }
  return graph;
}

CallGraph CallGraph::of_paths(const Analysis& analysis, std::int64_t cutoff) {
  const FrameTree& tree = analysis.tree();
  const Weights& weights = analysis.weights();
  // Nodes whose frames have the same rows are one call path. A `StackBuilder` merges them, with row
  // ids standing in for locations.
  Column<NodeId, std::uint32_t> paths(tree.size());
  Column<StackId, std::int64_t> totals(1);
  totals.reserve(tree.size());
  {
    StackBuilder merged;
    for_each_weighed_node(weights, [&](NodeId node, const Weight& total) {
      const RowId id = analysis.rows().of(tree.frame[node]);
      const StackId path = merged.push(StackId{paths[tree.parent[node]]}, LocationId{index_of(id)});
      paths[node] = index_of(path);
      if (index_of(path) == totals.size()) totals.push_back(0);
      totals[path] += total.value();
    });
  }
  throw_if_stopped(analysis.stop());

  CallGraph graph(analysis);
  Column<StackId, std::uint32_t> node_of(totals.size());
  for (const StackId path : ids(totals, 1)) {
    if (std::abs(totals[path]) < cutoff) {
      graph.paths_left_out += totals[path] != 0 ? 1 : 0;
      continue;
    }
    if (graph.nodes.size() > kMostPaths) {
      throw Error(ErrorKind::over_limit,
                  "the call tree has more than a million nodes; raise the fraction under which "
                  "nodes are dropped, or set a focus");
    }
    node_of[path] = static_cast<std::uint32_t>(graph.nodes.size());
    graph.nodes.emplace_back();
  }
  // The column is reused: each node's call path is replaced by that path's index in `nodes`.
  graph.path_of_ = std::move(paths);
  for (const NodeId node : ids(graph.path_of_, 1)) {
    graph.path_of_[node] = node_of[StackId{graph.path_of_[node]}];
    if (graph.path_of_[node] == 0) continue;
    Node& path = graph.nodes[graph.path_of_[node]];
    const bool inlined = (tree.flags[tree.frame[node]] & kInlinedFrame) != 0;
    const Inlining here = inlined ? Inlining::always : Inlining::never;
    path.inlined = path.row == RowId::root || path.inlined == here ? here : Inlining::sometimes;
    path.row = analysis.rows().of(tree.frame[node]);
    path.cost.self += weights.self(node);
    path.cost.total += weights.total(node);
  }
  return graph;
}

[[gnu::always_inline]] inline std::uint32_t CallGraph::node_of(NodeId node) const {
  return path_of_.empty() ? index_of(analysis_->rows().of(analysis_->tree().frame[node]))
                          : path_of_[node];
}

std::vector<CallGraph::Edge> CallGraph::edges() const {
  const FrameTree& tree = analysis_->tree();
  /// An ancestor of the current node: `node` is in the frame tree, and `id` in the graph.
  struct Open {
    NodeId end;
    NodeId node;
    std::uint32_t id;
  };
  // The current node's ancestors that were not removed. The first is a sentinel that never ends.
  std::vector<Open> path{{NodeId{UINT32_MAX}, NodeId::root, 0}};
  constexpr std::uint32_t kNoEdge = UINT32_MAX;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> known;
  std::vector<std::uint32_t> last_into(nodes.size(), kNoEdge);
  // For each edge, the end of the last subtree that was added. Calls inside it are already counted.
  std::vector<NodeId> counted_until;
  std::vector<std::uint8_t> removed;
  std::vector<std::uint8_t> wanted;
  for (const Node& node : nodes) {
    removed.push_back(node.removed ? 1 : 0);
    wanted.push_back(node.is_wanted ? 1 : 0);
  }
  std::vector<Edge> edges;

  const auto is_kept = [&](NodeId node) { return removed[node_of(node)] == 0; };
  const Weights& weights = analysis_->weights();
  for_each_weighed_node(weights, {1, tree.size()}, is_kept, [&](NodeId node, const Weight& total) {
    const std::uint32_t to = node_of(node);
    while (path.back().end <= node) path.pop_back();
    const Open caller = path.back();
    path.push_back({tree.end[node], node, to});
    if ((wanted[caller.id] | wanted[to]) == 0 || caller.id == 0 || caller.id == to) return;

    // Most calls come from the same caller as the last one did, and then need no look-up.
    std::uint32_t& index = last_into[to];
    if (index == kNoEdge || edges[index].from != caller.id) {
      index = known.try_emplace(std::uint64_t{caller.id} << 32 | to, edges.size()).first->second;
      if (index == edges.size()) {
        edges.push_back({caller.id, to});
        counted_until.emplace_back();
      }
    }
    if (node < counted_until[index]) return;
    counted_until[index] = tree.end[node];
    Edge& edge = edges[index];
    edge.weight += total;
    edge.inlined &= (tree.flags[tree.frame[node]] & kInlinedFrame) != 0;
    edge.residual |= caller.node != tree.parent[node];
  });
  throw_if_stopped(analysis_->stop());
  return edges;
}

}  // namespace emberline
