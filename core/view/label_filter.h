#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/regex.h"
#include "core/model/profile.h"

namespace emberline {

/// The unit of each numeric key, by pprof's rule: the first that a sample gives it, else the key.
class LabelUnits {
 public:
  explicit LabelUnits(const Profile& profile);
  std::string_view of(StringId key) const;

 private:
  const StringPool& strings_;
  Column<StringId, StringId> units_;
};

/// A `tagFocus` or `tagIgnore`: `[KEY=]RANGE` or `[KEY=]REGEX[,REGEX...]`.
class LabelFilter {
 public:
  LabelFilter(const Profile& profile, const std::string& text, const std::string& field);

  bool matches(std::span<const Label> labels) const;

 private:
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
