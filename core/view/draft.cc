#include "core/view/draft.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/parallel.h"
#include "core/model/preorder.h"

namespace emberline {
namespace {

/// Fills `tree.end`. The loop runs backwards, so all of a node's children are done before the node.
void find_ends(FrameTree& tree) {
  tree.end.resize(tree.size());
  for (std::uint32_t i = tree.size(); i-- > 0;) {
    const NodeId node{i};
    const NodeId end = tree.end[node] = std::max(tree.end[node], next(node));
    NodeId& parents_end = tree.end[tree.parent[node]];
    parents_end = std::max(parents_end, end);
  }
}

/// Fills `first_slot`, `slot_node` and `sample_slot`.
void assign_slots(FrameTree& tree, const std::vector<NodeId>& sample_node) {
  // `within_block` first marks with 1 the nodes where a sample ends. The second loop below turns
  // the marks into counts.
  tree.first_slot.within_block.resize(tree.size() + std::size_t{1});
  const std::span<std::uint8_t> counts = tree.first_slot.within_block;
  for (const NodeId node : sample_node) {
    if (node != Draft::kDropped) counts[index_of(node)] = 1;
  }
  tree.slot_node.resize(std::min<std::size_t>(sample_node.size(), tree.size()) + 1);
  NodeId* const slot_node = tree.slot_node.data();
  std::uint32_t slots = 0;
  for (std::size_t first = 0; first < counts.size(); first += SlotCounts::kBlock) {
    const std::uint32_t before = tree.first_slot.before_block.emplace_back(slots);
    const std::size_t last = std::min(first + SlotCounts::kBlock, counts.size());
    // A branch on the mark would be unpredictable. So every node is written to the next slot, and
    // the next node overwrites it unless it was marked.
    for (std::size_t node = first; node < last; ++node) {
      slot_node[slots] = static_cast<NodeId>(node);
      slots += std::exchange(counts[node], static_cast<std::uint8_t>(slots - before));
    }
  }
  tree.slot_node.resize(slots);

  tree.sample_slot.reserve(sample_node.size());
  for (const NodeId node : sample_node) {
    tree.sample_slot.push_back(node == Draft::kDropped ? FrameTree::kDropped
                                                       : tree.first_slot[node]);
  }
}

}  // namespace

void Draft::restore_preorder() {
  // To save memory, `new_parent` first serves as the scratch space of `place_in_preorder`.
  Column<NodeId, NodeId> new_parent;
  Column<NodeId, FrameId> new_frame;
  Column<NodeId, NodeId> place;
  const auto size = static_cast<std::uint32_t>(parent.size());
  in_parallel(
      size,
      [&] {
        new_parent.assign(size, NodeId{1});
        place.resize(size);
        place_in_preorder<NodeId>(
            size, [&](NodeId node) { return parent[node]; },
            [&](NodeId node) -> NodeId& { return new_parent[node]; },
            [&](NodeId node) -> NodeId& { return place[node]; });
      },
      [&] { new_frame.resize(size); });
  in_parallel(
      size,
      [&] {
        for (const NodeId node : ids(place)) new_parent[place[node]] = place[parent[node]];
      },
      [&] {
        for (const NodeId node : ids(place)) new_frame[place[node]] = frame[node];
        move_samples(place);
      });
  parent = std::move(new_parent);
  frame = std::move(new_frame);
}

std::size_t FrameTree::bytes() const {
  return copied_bytes + bytes_of(flags) + bytes_of(parent) + bytes_of(frame) + bytes_of(end) +
         bytes_of(first_slot.within_block) + bytes_of(slot_node) + bytes_of(sample_slot);
}

FrameTree finish(Draft draft) {
  FrameTree tree{.symbols = std::move(draft.symbols),
                 .flags = std::move(draft.flags),
                 .parent = std::move(draft.parent),
                 .frame = std::move(draft.frame),
                 .warnings = std::move(draft.warnings)};
  in_parallel(
      tree.size(), [&] { find_ends(tree); }, [&] { assign_slots(tree, draft.sample_node); });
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
