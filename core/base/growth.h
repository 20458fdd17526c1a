#pragma once
#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

// Growth of the vectors that hold a profile's tables, which can reach hundreds of megabytes.
namespace emberline {

/// The slow path of `make_room`. It is kept out of line so that the fast path stays small.
template <class Table>
[[gnu::noinline]] void grow_table(Table& table, std::size_t more) {
  constexpr std::size_t kSmall = std::size_t{256} << 10;
  constexpr std::size_t kHuge = std::size_t{128} << 20;
  const std::size_t bytes = table.capacity() * sizeof(typename Table::value_type);
  const std::size_t factor = bytes >= kSmall && bytes < kHuge ? 8 : 2;
  table.reserve(std::max(table.capacity() * factor, table.size() + more));
}

/// Ensures capacity for `more` further items in a vector or a string. Between 256 KiB and 128 MiB
/// the capacity grows eightfold instead of doubling. Each reallocation copies the table and makes
/// the system clear new pages, whereas capacity that is never touched costs only address space.
template <class Table>
inline void make_room(Table& table, std::size_t more = 1) {
  if (more > table.capacity() - table.size()) grow_table(table, more);
}

/// `push_back` with the growth policy of `make_room`.
template <class T>
inline void append(std::vector<T>& table, std::type_identity_t<T> item) {
  make_room(table);
  table.push_back(std::move(item));
}

}  // namespace emberline
