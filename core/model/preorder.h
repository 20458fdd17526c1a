#pragma once
#include <cstdint>

#include "core/base/ids.h"

namespace emberline {

/// Computes each node's index in the preorder of a tree, in linear time and without recursion. Node
/// 0 is the root, every parent must have a lower id than its children, and siblings keep their
/// order.
///
///     0              id         0  1  2  3  4
///     `- 1           parent_of  -  0  1  1  2
///        |- 2        place_of   0  1  2  4  3
///        |  `- 4
///        `- 3
///
/// `place_of(id)` and `scratch_of(id)` return references to an `Id`, so that a caller can lend
/// storage that it already has. The first receives the result. The second is working space, and
/// must be 1 on entry for every node but the root.
template <class Id, class ParentOf, class ScratchOf, class PlaceOf>
void place_in_preorder(std::uint32_t size, ParentOf parent_of, ScratchOf scratch_of,
                       PlaceOf place_of) {
  // Going backwards, sum the size of each node's subtree into its scratch value.
  for (std::uint32_t i = size - 1; i > 0; --i) {
    Id& sum = scratch_of(parent_of(Id{i}));
    sum = Id{index_of(sum) + index_of(scratch_of(Id{i}))};
  }
  // Going forwards, place each node. From then on its scratch value is the place of its next child,
  // which advances by the size of each child's subtree.
  scratch_of(Id{}) = Id{1};
  place_of(Id{}) = Id{};
  for (const Id id : IdRange<Id>{1, size}) {
    Id& next_child = scratch_of(parent_of(id));
    const Id place = place_of(id) = next_child;
    next_child = Id{index_of(place) + index_of(scratch_of(id))};
    scratch_of(id) = Id{index_of(place) + 1};
  }
}

}  // namespace emberline
