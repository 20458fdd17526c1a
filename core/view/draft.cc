#include "core/view/draft.h"

#include <algorithm>
#include <utility>

namespace emberline {

std::size_t FrameTree::bytes() const {
  return bytes_of(flags) + bytes_of(parent) + bytes_of(frame) + bytes_of(end) +
         bytes_of(first_slot) + bytes_of(slot_node) + bytes_of(sample_slot);
}

FrameTree finish(Draft draft) {
  FrameTree tree{.symbols = std::move(draft.symbols),
                 .flags = std::move(draft.flags),
                 .parent = std::move(draft.parent),
                 .frame = std::move(draft.frame),
                 .warnings = std::move(draft.warnings)};
  tree.end.resize(tree.size());
  for (std::uint32_t i = tree.size(); i-- > 0;) {
    const NodeId node{i};
    tree.end[node] = std::max(tree.end[node], next(node));
    NodeId& parents_end = tree.end[tree.parent[node]];
    parents_end = std::max(parents_end, tree.end[node]);
  }

  tree.first_slot.resize(tree.size() + std::size_t{1});
  for (const NodeId node : draft.sample_node) {
    if (node != Draft::kDropped) tree.first_slot[node] = 1;
  }
  // Without a branch, which could not be predicted.
  tree.slot_node.resize(std::min<std::size_t>(draft.sample_node.size(), tree.size()) + 1);
  std::uint32_t slots = 0;
  for (const NodeId node : ids(tree.first_slot)) {
    tree.slot_node[slots] = node;
    slots += std::exchange(tree.first_slot[node], slots);
  }
  tree.slot_node.resize(slots);

  tree.sample_slot.reserve(draft.sample_node.size());
  for (const NodeId node : draft.sample_node) {
    tree.sample_slot.push_back(node == Draft::kDropped ? FrameTree::kDropped
                                                       : tree.first_slot[node]);
  }
  return tree;
}

Draft reopen(const FrameTree& tree) {
  Draft draft{tree.symbols, tree.flags, tree.parent, tree.frame, {}, tree.warnings};
  draft.sample_node.reserve(tree.sample_slot.size());
  for (const std::uint32_t slot : tree.sample_slot) {
    draft.sample_node.push_back(slot == FrameTree::kDropped ? Draft::kDropped
                                                            : tree.slot_node[slot]);
  }
  return draft;
}

}  // namespace emberline
