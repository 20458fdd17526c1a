#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/reports/summary.h"

namespace emberline {

struct TagValue {
  /// As printed. Numbers that print alike share a row.
  std::string value;
  std::int64_t total = 0;
  /// A `tagFocus` or `tagIgnore` that picks this row's samples.
  std::string filter;
};

struct Tag {
  std::string key;
  std::int64_t total = 0;
  /// All its values, listed or not.
  std::uint32_t value_count = 0;
  /// Heaviest first.
  std::vector<TagValue> values;
};

struct TagsOptions {
  /// The most values to list for one key.
  std::uint32_t limit = 1000;
};

struct Tags : Summary {
  std::vector<Tag> tags;
};

/// The cost of each value of each label.
Tags tags(const Analysis& analysis, const TagsOptions& options);

}  // namespace emberline
