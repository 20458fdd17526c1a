#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

enum class NodeId : std::uint32_t { root = 0 };

/// For each node, the number of earlier nodes that have a slot (see `FrameTree`). It stores one
/// count for each block of 256 nodes and a one-byte offset for each node, so it takes about a
/// quarter of the memory of a plain array.
struct SlotCounts {
  static constexpr std::uint32_t kBlock = 256;

  std::vector<std::uint32_t> before_block;
  Column<NodeId, std::uint8_t> within_block;

  std::uint32_t operator[](NodeId node) const {
    return before_block[index_of(node) / kBlock] + within_block[node];
  }
};

/// The profile's stacks after a view's frame filters and transforms, as a tree with one node for
/// each frame. It holds no costs, so it is shared by all metrics and sample filters (see
/// `Weights`).
///
/// Nodes are in preorder, so the subtree of `n` is the range from `n` up to `end[n]`. Each node
/// where a sample ends has a *slot*: its index among those nodes. A subtree's slots are thus a
/// range too, from `first_slot[n]` up to `first_slot[end[n]]`. The stacks `main;a`, `main;a;b` and
/// `main;c` give:
///
///     node        0     1     2    3    4    (5)
///     frame       root  main  a    b    c
///     parent      0     0     1    2    1
///     end         5     5     4    4    5
///     slot        -     -     0    1    2
///     first_slot  0     0     0    1    2    3
///
/// The children of `n` are `n + 1`, `end[n + 1]` and so on, up to `end[n]`. Siblings may have the
/// same frame or row. Merging them would cost a hash look-up for each node, and only the few that
/// are drawn need it (see `CallTree`).
struct FrameTree {
  static constexpr std::uint32_t kDropped = UINT32_MAX;

  /// The profile's symbols, or a copy with synthetic frames added, such as those for groups. The
  /// profile's ids are valid in either.
  std::shared_ptr<const Symbols> symbols;
  /// The size of `symbols` if it is a copy that was made for this tree, and otherwise 0.
  std::size_t copied_bytes = 0;
  /// Each frame's `FrameFlag`s. `kInlinedFrame` is also set on all but the outermost of the frames
  /// that remain of a location.
  Column<FrameId, std::uint8_t> flags;

  Column<NodeId, NodeId> parent;
  Column<NodeId, FrameId> frame;
  Column<NodeId, NodeId> end;
  /// Has one more element than there are nodes, so that it can be indexed by any `end`.
  SlotCounts first_slot;

  /// The node of each slot.
  std::vector<NodeId> slot_node;
  /// The slot of each sample, or `kDropped` if a row filter drops it, or if `hide`, `show` or
  /// `show_from` left it no frames.
  std::vector<std::uint32_t> sample_slot;

  /// Warnings for the user, such as for a pattern that matched nothing.
  std::vector<std::string> warnings;

  std::uint32_t size() const { return static_cast<std::uint32_t>(parent.size()); }
  std::size_t bytes() const;
};

/// The following node in preorder, which is the first child if `node` has children.
inline NodeId next(NodeId node) { return static_cast<NodeId>(index_of(node) + 1); }

}  // namespace emberline
