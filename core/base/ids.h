#pragma once
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/growth.h"

// Typed ids. Each table has its own `enum class` over `std::uint32_t` for its indices, so the
// compiler rejects, say, a function's id used to index the frames.
namespace emberline {

/// Returns the index that a typed id stands for.
template <class Id>
constexpr std::uint32_t index_of(Id id) {
  return static_cast<std::uint32_t>(id);
}

/// A vector of `T` whose `operator[]` accepts only an `Id`. It does not check bounds.
template <class Id, class T>
class Column : public std::vector<T> {
 public:
  using std::vector<T>::vector;

  decltype(auto) operator[](Id id) { return std::vector<T>::operator[](index_of(id)); }
  decltype(auto) operator[](Id id) const { return std::vector<T>::operator[](index_of(id)); }

  /// Appends `value` and returns its id.
  Id add(T value) {
    append(*this, std::move(value));
    return static_cast<Id>(this->size() - 1);
  }
};

/// The consecutive ids in [first, last), usable in a range-based loop.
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

/// Returns the ids of a column from index `first` on. `ids(column, 1)` skips the placeholder that
/// most tables keep at index 0. Items added later are not in the range.
template <class Id, class T>
IdRange<Id> ids(const Column<Id, T>& column, std::uint32_t first = 0) {
  return {first, static_cast<std::uint32_t>(column.size())};
}

/// The size of the items in use. Spare capacity and memory that the items point to are not counted.
template <class T>
std::size_t bytes_of(const std::vector<T>& column) {
  return column.size() * sizeof(T);
}

}  // namespace emberline
