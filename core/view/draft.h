#pragma once
#include <string>
#include <vector>

#include "core/view/frame_tree.h"

namespace emberline {

/// A `FrameTree` in the making: what the steps that edit stacks pass to one another.
struct Draft {
  static constexpr auto kDropped = NodeId{UINT32_MAX};

  std::shared_ptr<const Symbols> symbols;
  Column<FrameId, std::uint8_t> flags;
  /// In preorder.
  Column<NodeId, NodeId> parent{NodeId::root};
  Column<NodeId, FrameId> frame{FrameId::none};
  std::vector<NodeId> sample_node;
  std::vector<std::string> warnings;

  NodeId add(NodeId caller, FrameId callee) {
    frame.push_back(callee);
    return parent.add(caller);
  }
  /// Moves each sample from its node to `home[node]`.
  void move_samples(const Column<NodeId, NodeId>& home) {
    for (NodeId& node : sample_node) {
      if (node != kDropped) node = home[node];
    }
  }
};

/// Finds each subtree's end, and numbers the slots.
FrameTree finish(Draft draft);
Draft reopen(const FrameTree& tree);

}  // namespace emberline
