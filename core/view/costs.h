#pragma once
#include <cstdint>
#include <vector>

#include "core/view/weights.h"

namespace emberline {

struct Cost {
  Weight self;
  Weight total;
};

/// Calls `visit(node, its total)` for each node below the root that has any weight, in preorder.
template <class Visit>
void for_each_weighed_node(const Weights& weights, Visit visit) {
  const FrameTree& tree = weights.tree();
  for (NodeId node = next(NodeId::root); row(node) < tree.size();) {
    const Weight total = weights.total(node);
    if (total.is_zero()) {
      node = tree.end[node];
    } else {
      visit(node, total);
      node = next(node);
    }
  }
}

/// Self and total for each of `count` keys, where `key_of(FrameId)` gives a number below `count`.
/// A sample counts once towards a key's total, however often the key recurs in its stack.
template <class KeyOf>
std::vector<Cost> costs_by(const Weights& weights, std::size_t count, KeyOf key_of) {
  const FrameTree& tree = weights.tree();
  std::vector<Cost> costs(count);
  // The end of the last subtree that was counted for each key: nodes before it are inside that.
  std::vector<NodeId> counted_until(count);
  for_each_weighed_node(weights, [&](NodeId node, const Weight& total) {
    const std::size_t key = key_of(tree.frame[node]);
    costs[key].self += weights.self(node);
    if (node >= counted_until[key]) {
      costs[key].total += total;
      counted_until[key] = tree.end[node];
    }
  });
  return costs;
}

}  // namespace emberline
