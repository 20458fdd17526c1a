#pragma once
#include <span>
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

struct Format {
  /// Becomes `Metadata::format`, unless the reader sets a more exact name. It is empty for the
  /// entry that refuses near misses.
  std::string_view name;
  bool (*recognises)(std::string_view head);
  void (*read)(ReadContext&);
};

/// Returns the formats in the order in which `read_profile` tries them.
std::span<const Format> format_table();

}  // namespace emberline
