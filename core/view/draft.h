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
  /// Renumbers the nodes in preorder. Each parent must already come before its children.
  void restore_preorder();
  /// Replaces each node's frame with `step(caller, frame)`, where `caller` is the already rewritten
  /// frame of its nearest remaining ancestor. If the result is `FrameId::none`, the node is
  /// removed, and that ancestor takes over its samples and children.
  template <class Step>
  void rewrite(Step step) {
    // The columns can be rewritten in place, because a node's new index is never above its old one.
    Column<NodeId, NodeId> new_node(parent.size());
    std::uint32_t size = 1;
    for (const NodeId node : ids(new_node, 1)) {
      const NodeId caller = new_node[parent[node]];
      const FrameId callee = step(frame[caller], frame[node]);
      new_node[node] = callee == FrameId::none ? caller : NodeId{size++};
      if (callee == FrameId::none) continue;
      parent[new_node[node]] = caller;
      frame[new_node[node]] = callee;
    }
    parent.resize(size);
    frame.resize(size);
    move_samples(new_node);
  }
};

/// Completes the tree. It records where each node's subtree ends, and gives a slot to each node
/// where a sample ends.
FrameTree finish(Draft draft);
/// Copies a finished tree back into a draft, for a step that needs its weights first.
Draft reopen(const FrameTree& tree);

}  // namespace emberline
