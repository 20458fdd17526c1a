#pragma once
#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace emberline {

template <class T>
[[gnu::noinline]] void grow_table(std::vector<T>& table, std::size_t more) {
  constexpr std::size_t kSmall = std::size_t{256} << 10;
  constexpr std::size_t kHuge = std::size_t{128} << 20;
  const std::size_t bytes = table.capacity() * sizeof(T);
  const std::size_t factor = bytes >= kSmall && bytes < kHuge ? 8 : 2;
  table.reserve(std::max(table.capacity() * factor, table.size() + more));
}

/// Makes room for `more` items in a table that may grow large. Doubling would copy it, and have the
/// system clear new pages for it, twice over; growing eightfold costs only address space.
template <class T>
inline void make_room(std::vector<T>& table, std::size_t more = 1) {
  if (more > table.capacity() - table.size()) grow_table(table, more);
}

template <class T>
inline void append(std::vector<T>& table, std::type_identity_t<T> item) {
  make_room(table);
  table.push_back(std::move(item));
}

}  // namespace emberline
