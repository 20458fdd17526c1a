#include "core/reports/tags.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/model/units.h"
#include "core/view/analysis.h"
#include "core/view/label_filter.h"

namespace emberline {
namespace {

/// The labels of one key that print alike.
struct Bucket {
  std::int64_t total = 0;
  bool is_text = false;
  std::int64_t least = INT64_MAX;
  std::int64_t most = INT64_MIN;
};

/// Adds with a check for overflow. A sample can have several labels with one key, so these sums are
/// not bounded by the profile's total.
void add(std::int64_t& sum, std::int64_t value) {
  if (__builtin_add_overflow(sum, value, &sum)) {
    throw bad_input("a label's costs add up to more than a 64-bit number holds");
  }
}

/// Returns a pattern for `text` in which the `separators` of a label filter do not occur.
std::string label_pattern(std::string_view text, std::string_view separators) {
  std::string pattern;
  for (const char c : Regex::escape(text)) {
    pattern += separators.find(c) == npos ? std::string(1, c) : fmt::format("\\x{:x}", int{c});
  }
  return pattern;
}

/// Builds `TagValue::filter`: `key=^text$` for text, and `key=N` or `key=LEAST:MOST` for numbers.
std::string filter_for(std::string_view key, const std::string& value, const Bucket& bucket,
                       std::string_view unit) {
  if (bucket.is_text) {
    // A filter's key ends at the first `=`, so such a key needs the form that matches `key:value`.
    if (key.empty() || key.find('=') != npos) {
      return fmt::format("^{}:{}$", label_pattern(key, ",="), label_pattern(value, ",="));
    }
    return fmt::format("{}=^{}$", key, label_pattern(value, ","));
  }
  const std::string_view suffix = find_unit(unit) ? unit : "";
  if (bucket.least == bucket.most) return fmt::format("{}={}{}", key, bucket.least, suffix);
  return fmt::format("{0}={1}{3}:{2}{3}", key, bucket.least, bucket.most, suffix);
}

}  // namespace

Tags tags(const Analysis& analysis, const TagsOptions& options) {
  const Profile& profile = analysis.profile();
  const SampleTable& samples = profile.samples;
  // Samples are summed by label set first, so that each set's labels are formatted only once.
  Column<LabelSetId, std::optional<std::int64_t>> sums(profile.label_sets.all().size());
  const MetricValues values = analysis.values(analysis.metric_index());
  for (std::size_t s = 0; s < samples.size(); ++s) {
    if (!analysis.keeps(s)) continue;
    auto& sum = sums[samples.labels[s]];
    sum = sum.value_or(0) + values.value(s);
  }

  const StringPool& strings = profile.symbols.strings;
  const LabelUnits units(profile);
  const std::string unit = analysis.view().unit.empty() ? "auto" : analysis.view().unit;
  std::map<StringId, boost::unordered_flat_map<std::string, Bucket>> keys;
  for (const LabelSetId set : ids(sums)) {
    if (!sums[set]) continue;
    throw_if_stopped(analysis.stop());
    for (const Label& label : analysis.labels(set)) {
      Bucket& bucket =
          keys[label.key][label.is_number() ? format_value(static_cast<double>(label.number),
                                                           units.of(label.key), unit)
                                            : std::string(strings[label.text])];
      add(bucket.total, *sums[set]);
      bucket.is_text |= !label.is_number();
      bucket.least = std::min(bucket.least, label.number);
      bucket.most = std::max(bucket.most, label.number);
    }
  }

  Tags result{summarize(analysis)};
  for (const auto& [key, buckets] : keys) {
    Tag tag{.key = std::string(strings[key]),
            .value_count = static_cast<std::uint32_t>(buckets.size())};
    for (const auto& [value, bucket] : buckets) {
      add(tag.total, bucket.total);
      tag.values.push_back({value, bucket.total});
    }
    const auto listed = std::min<std::size_t>(tag.values.size(), options.limit);
    std::ranges::partial_sort(tag.values, tag.values.begin() + static_cast<std::ptrdiff_t>(listed),
                              [](const TagValue& a, const TagValue& b) {
                                const std::int64_t left = std::abs(a.total);
                                const std::int64_t right = std::abs(b.total);
                                return left != right ? left > right : a.value < b.value;
                              });
    tag.values.resize(listed);
    for (TagValue& value : tag.values) {
      value.filter = filter_for(tag.key, value.value, buckets.at(value.value), units.of(key));
    }
    result.tags.push_back(std::move(tag));
  }
  std::ranges::sort(result.tags, {}, &Tag::key);
  return result;
}

}  // namespace emberline
