#pragma once
#include <string_view>

#include "core/readers/common/text_table.h"

namespace emberline {

/// Returns the offset of the line that starts a text format, or `npos`. Lines of a log may come
/// before it.
template <class IsTitle>
std::size_t find_title(std::string_view head, IsTitle is_title) {
  constexpr std::size_t kLongestLog = std::size_t{16} << 10;
  for (const std::string_view line : head_lines(head.substr(0, kLongestLog))) {
    if (is_title(line)) return static_cast<std::size_t>(line.data() - head.data());
  }
  return npos;
}

}  // namespace emberline
