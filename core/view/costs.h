#pragma once
#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/view/weights.h"

// Sums the weights of a frame tree by any grouping of its frames, such as by row or by line.
namespace emberline {

struct Cost {
  Weight self;
  Weight total;
};

/// The widths of a cost in each of a profile's `Repeat`s. Both are empty if it has none.
struct RepeatCosts {
  std::vector<std::int64_t> self;
  std::vector<std::int64_t> total;

  void add(const Cost& of_next_repeat) {
    self.push_back(of_next_repeat.self.width());
    total.push_back(of_next_repeat.total.width());
  }
};

/// The result of `costs_by` for each of a profile's `Repeat`s.
class RepeatTable {
 public:
  RepeatTable() = default;
  template <class KeyOf>
  RepeatTable(const Weights& weights, std::size_t count, KeyOf key_of);

  RepeatCosts operator[](std::size_t key) const {
    RepeatCosts costs;
    for (const std::vector<Widths>& repeat : widths_)
      costs.add({{repeat[key].self}, {repeat[key].total}});
    return costs;
  }
  std::size_t bytes() const { return widths_.empty() ? 0 : widths_.size() * bytes_of(widths_[0]); }

 private:
  struct Widths {
    std::int64_t self = 0;
    std::int64_t total = 0;
  };
  std::vector<std::vector<Widths>> widths_;
};

/// Calls `visit(node, total)` in preorder for each of `nodes` that passes `test` and has any
/// weight. The test comes first, to spare looking up the weight. Subtrees without weight are
/// skipped in one step.
template <class Test, class Visit>
void for_each_weighed_node(const Weights& weights, IdRange<NodeId> nodes, Test test, Visit visit) {
  const FrameTree& tree = weights.tree();
  for (NodeId node = nodes.front(); index_of(node) < nodes.last;) {
    if (!test(node)) {
      node = next(node);
    } else if (const Weight total = weights.total(node); total.is_zero()) {
      node = tree.end[node];
    } else {
      visit(node, total);
      node = next(node);
    }
  }
}

inline constexpr auto kEveryNode = [](NodeId /*node*/) { return true; };

/// Does the same for all nodes except the root.
template <class Visit>
void for_each_weighed_node(const Weights& weights, Visit visit) {
  for_each_weighed_node(weights, {1, weights.tree().size()}, kEveryNode, visit);
}

/// Computes the part of `costs_by` that comes from `nodes`. The results for adjacent ranges add up.
template <class KeyOf>
std::vector<Cost> costs_of_nodes(const Weights& weights, IdRange<NodeId> nodes, std::size_t count,
                                 const KeyOf& key_of) {
  const FrameTree& tree = weights.tree();
  std::vector<Cost> costs(count);
  if (nodes.empty()) return costs;
  // For each key, the end of the last subtree that was added to its total. A later node before that
  // end is a recursive call, and is already counted. The range's ancestors were counted by an
  // earlier range.
  std::vector<NodeId> counted_until(count);
  for (NodeId up = tree.parent[nodes.front()]; up != NodeId::root; up = tree.parent[up]) {
    if (!weights.total(up).is_zero()) counted_until[key_of(tree.frame[up])] = tree.end[up];
  }
  // Neither loop branches on what it loads for a key, so the processor overlaps the cache misses.
  for_each_weighed_node(weights, nodes, kEveryNode, [&](NodeId node, const Weight& total) {
    const std::size_t key = key_of(tree.frame[node]);
    const std::int64_t counts = -static_cast<std::int64_t>(node >= counted_until[key]);
    counted_until[key] = std::max(counted_until[key], tree.end[node]);
    costs[key].total += {total.after & counts, total.before & counts, total.count & counts};
  });
  const std::uint32_t last_slot = tree.first_slot[NodeId{nodes.last}];
  for (std::uint32_t slot = tree.first_slot[nodes.front()]; slot < last_slot; ++slot) {
    const Weight self = weights.of_slots(slot, slot + 1);
    if (!self.is_zero()) costs[key_of(tree.frame[tree.slot_node[slot]])].self += self;
  }
  return costs;
}

/// Returns the self and total cost of each of `count` keys, where `key_of(FrameId)` gives a number
/// below `count`. A sample counts once towards a key's total, however often the key recurs in its
/// stack. `key_of` may be called from two threads at once, and only for nodes that have weight.
template <class KeyOf>
std::vector<Cost> costs_by(const Weights& weights, std::size_t count, KeyOf key_of) {
  const std::uint32_t size = weights.tree().size();
  // With this many keys, a second thread's table would cost more than the thread saves.
  if (count * 2 > size) return costs_of_nodes(weights, {1, size}, count, key_of);
  const std::uint32_t middle = (size + 1) / 2;
  std::vector<Cost> costs;
  std::vector<Cost> rest;
  in_parallel(
      size, [&] { costs = costs_of_nodes(weights, {1, middle}, count, key_of); },
      [&] { rest = costs_of_nodes(weights, {middle, size}, count, key_of); });
  for (std::size_t key = 0; key < count; ++key) {
    costs[key].self += rest[key].self;
    costs[key].total += rest[key].total;
  }
  return costs;
}

template <class KeyOf>
RepeatTable::RepeatTable(const Weights& weights, std::size_t count, KeyOf key_of) {
  for (const Weights& repeat : weights.repeats()) {
    std::vector<Widths>& widths = widths_.emplace_back();
    widths.reserve(count);
    for (const Cost& cost : costs_by(repeat, count, key_of))
      widths.push_back({cost.self.width(), cost.total.width()});
  }
}

}  // namespace emberline
