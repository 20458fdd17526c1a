#pragma once
#include <string>
#include <vector>

#include "core/view/frame_tree.h"

namespace emberline {

/// A `FrameTree` under construction, which the frame filters and transforms edit in turn. Its
/// members mean the same as the tree's. It has no subtree ends or slots, so nodes are easy to
/// change.
struct Draft {
  static constexpr auto kDropped = NodeId{UINT32_MAX};

  std::shared_ptr<const Symbols> symbols;
  Column<FrameId, std::uint8_t> flags;
  /// Each step must leave the nodes in preorder.
  Column<NodeId, NodeId> parent{NodeId::root};
  Column<NodeId, FrameId> frame{FrameId::none};
  /// The node where each sample ends, or `kDropped`.
  std::vector<NodeId> sample_node;
  std::vector<std::string> warnings;

  NodeId add(NodeId caller, FrameId callee) {
    frame.push_back(callee);
    return parent.add(caller);
  }
  /// Reattaches the samples after a step has removed or renumbered nodes. `new_node[n]` is the node
  /// that replaces `n`.
  void move_samples(const Column<NodeId, NodeId>& new_node) {
    for (NodeId& node : sample_node) {
      if (node != kDropped) node = new_node[node];
    }
  }
};

/// Completes the tree. It records where each node's subtree ends, and gives a slot to each node
/// where a sample ends.
FrameTree finish(Draft draft);
/// Copies a finished tree back into a draft, for a step that needs its weights first.
Draft reopen(const FrameTree& tree);

}  // namespace emberline
