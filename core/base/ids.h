#pragma once
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/growth.h"

namespace emberline {

/// The row that a typed id names.
template <class Id>
constexpr std::uint32_t index_of(Id id) {
  return static_cast<std::uint32_t>(id);
}

/// A vector that only its own kind of id can index.
template <class Id, class T>
class Column : public std::vector<T> {
 public:
  using std::vector<T>::vector;

  decltype(auto) operator[](Id id) { return std::vector<T>::operator[](index_of(id)); }
  decltype(auto) operator[](Id id) const { return std::vector<T>::operator[](index_of(id)); }

  Id add(T value) {
    append(*this, std::move(value));
    return static_cast<Id>(this->size() - 1);
  }
};

/// The ids `first` up to `last`, for a range-based loop.
template <class Id>
struct IdRange {
  struct Iterator {
    std::uint32_t at;
    Id operator*() const { return static_cast<Id>(at); }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  Iterator begin() const { return {first}; }
  Iterator end() const { return {last}; }
  std::uint32_t size() const { return last - first; }
  bool empty() const { return first == last; }
  Id front() const { return static_cast<Id>(first); }
  Id back() const { return static_cast<Id>(last - 1); }
};

/// Every id of a column, from row `first` on.
template <class Id, class T>
IdRange<Id> ids(const Column<Id, T>& column, std::uint32_t first = 0) {
  return {first, static_cast<std::uint32_t>(column.size())};
}

template <class T>
std::size_t bytes_of(const std::vector<T>& column) {
  return column.size() * sizeof(T);
}

}  // namespace emberline
