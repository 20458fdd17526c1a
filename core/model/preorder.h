#pragma once
#include <cstdint>

#include "core/base/ids.h"

namespace emberline {

/// Sets `place_of(id)` to where each row of a tree goes in preorder, with siblings in their present
/// order. Row 0 is the root, and `parent_of(id)` comes before `id`. `scratch_of(id)` must start
/// at 1.
template <class Id, class ParentOf, class ScratchOf, class PlaceOf>
void place_in_preorder(std::uint32_t size, ParentOf parent_of, ScratchOf scratch_of,
                       PlaceOf place_of) {
  // First each subtree's size; then, once a row is placed, where its next child goes.
  for (std::uint32_t i = size - 1; i > 0; --i) {
    Id& sum = scratch_of(parent_of(Id{i}));
    sum = Id{index_of(sum) + index_of(scratch_of(Id{i}))};
  }
  scratch_of(Id{}) = Id{1};
  place_of(Id{}) = Id{};
  for (const Id id : IdRange<Id>{1, size}) {
    Id& next_child = scratch_of(parent_of(id));
    const Id place = place_of(id) = next_child;
    next_child = Id{index_of(place) + index_of(scratch_of(id))};
    scratch_of(id) = Id{index_of(place) + 1};
  }
}

/// Those places, as a column.
template <class Id, class ParentOf>
Column<Id, Id> preorder(std::uint32_t size, ParentOf parent_of) {
  Column<Id, Id> scratch(size, Id{1});
  Column<Id, Id> place(size);
  place_in_preorder<Id>(
      size, parent_of, [&](Id id) -> Id& { return scratch[id]; },
      [&](Id id) -> Id& { return place[id]; });
  return place;
}

}  // namespace emberline
