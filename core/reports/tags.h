#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/reports/summary.h"

namespace emberline {

struct TagValue {
  /// The value as it is printed. Numbers that print alike are counted as one value.
  std::string value;
  std::int64_t total = 0;
  /// A label filter, as for `View::keep_labels`, that matches the samples with this value.
  std::string filter;
};

/// One label key (pprof calls labels tags), with the costs of its values.
struct Tag {
  std::string key;
  std::int64_t total = 0;
  /// The number of distinct values, including those that the limit left out.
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

/// Returns the cost of each value of each label, sorted by key, like pprof's `tags`.
Tags tags(const Analysis& analysis, const TagsOptions& options);

}  // namespace emberline
