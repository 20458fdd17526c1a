#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/regex.h"
#include "core/model/profile.h"

namespace emberline {

/// Finds the unit of each numeric label key by pprof's rule: it is the first unit that any label
/// with that key has. Without one, `request` and `alignment` are in bytes, and any other key is its
/// own unit.
class LabelUnits {
 public:
  explicit LabelUnits(const Profile& profile);
  std::string_view of(StringId key) const;

 private:
  const StringPool& strings_;
  Column<StringId, StringId> units_;
};

/// A parsed label filter, such as `View::tag_focus`. It has one of three forms:
///
///     bytes=1kb:4kb  A numeric label lies in the range. The key, or either end, may be left out.
///     user=ann,bob   A label with this key matches any of the regular expressions.
///     ann,prod       Each of the regular expressions matches some label's `key:value`.
class LabelFilter {
 public:
  /// Throws if a pattern is invalid. `field` names the request's field for that error.
  LabelFilter(const Profile& profile, const std::string& text, const std::string& field);

  bool matches(std::span<const Label> labels) const;
  /// Empty if the filter names no key.
  const std::string& key() const { return key_; }

 private:
  /// Both ends are included.
  struct Range {
    double least;
    double most;
    std::string unit;
  };
  static std::optional<Range> parse_range(std::string_view text);
  bool in_range(const Label& label) const;
  bool matches_text(const Regex& regex, std::span<const Label> labels) const;
  bool has_key(const Label& label) const { return key_.empty() || strings_[label.key] == key_; }

  const StringPool& strings_;
  LabelUnits units_;
  std::string key_;
  std::optional<Range> range_;
  std::vector<Regex> patterns_;
};

}  // namespace emberline
