#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

enum class NodeId : std::uint32_t { root = 0 };

/// How many slots come before each node, in little more than a byte a node.
struct SlotCounts {
  static constexpr std::uint32_t kBlock = 256;

  std::vector<std::uint32_t> before_block;
  Column<NodeId, std::uint8_t> within_block;

  std::uint32_t operator[](NodeId node) const {
    return before_block[index_of(node) / kBlock] + within_block[node];
  }
};

/// The stacks as a view's frame filters and transforms leave them, one node a frame.
///
/// Nodes are in preorder, so a subtree is the range from its node up to `end[node]`, and a node's
/// children are `node + 1`, `end[node + 1]` and so on. Siblings are not merged: that would cost a
/// hash look-up a node, and only the few that are drawn need it (see `CallTree`).
///
/// Nodes where samples end have a slot, numbered in node order, so the slots of a subtree are a
/// range too, and its cost is a difference of two prefix sums (see `Weights`).
struct FrameTree {
  static constexpr std::uint32_t kDropped = UINT32_MAX;

  /// The profile's, or a copy with made-up frames added. The profile's ids hold in either.
  std::shared_ptr<const Symbols> symbols;
  /// `FrameFlag`s, with `kInlinedFrame` on each frame that is not the outermost left in its
  /// location.
  Column<FrameId, std::uint8_t> flags;

  Column<NodeId, NodeId> parent;
  Column<NodeId, FrameId> frame;
  Column<NodeId, NodeId> end;
  /// One entry more than there are nodes.
  SlotCounts first_slot;

  std::vector<NodeId> slot_node;
  /// `kDropped` for a sample that has lost all its frames.
  std::vector<std::uint32_t> sample_slot;

  /// Patterns that matched nothing.
  std::vector<std::string> warnings;

  std::uint32_t size() const { return static_cast<std::uint32_t>(parent.size()); }
  std::size_t bytes() const;
};

inline NodeId next(NodeId node) { return static_cast<NodeId>(index_of(node) + 1); }

}  // namespace emberline
