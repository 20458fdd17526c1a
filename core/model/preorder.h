#pragma once
#include <cstdint>

#include "core/base/ids.h"

namespace emberline {

/// Where each row of a tree goes in preorder, with siblings in their present order. Row 0 is the
/// root, and `parent_of(id)` comes before `id`.
template <class Id, class ParentOf>
Column<Id, Id> preorder(std::uint32_t size, ParentOf parent_of) {
  // First each subtree's size; then, once a row is placed, where its next child goes.
  Column<Id, std::uint32_t> scratch(size, 1);
  for (std::uint32_t i = size - 1; i > 0; --i) scratch[parent_of(Id{i})] += scratch[Id{i}];
  Column<Id, Id> place(size);
  scratch[Id{}] = 1;
  for (const Id id : ids(place, 1)) {
    std::uint32_t& next_child = scratch[parent_of(id)];
    place[id] = Id{next_child};
    next_child += scratch[id];
    scratch[id] = row(place[id]) + 1;
  }
  return place;
}

}  // namespace emberline
