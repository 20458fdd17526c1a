#include "core/view/label_filter.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/base/text.h"
#include "core/model/units.h"

namespace emberline {
namespace {

struct Quantity {
  double number;
  std::string_view unit;
};

/// Parses a whole number with an optional sign and unit, such as `-4kb`. Nothing else may follow.
std::optional<Quantity> parse_quantity(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view unit(rest, text.data() + text.size());
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  if (error != std::errc() || !std::ranges::all_of(unit, is_letter)) return std::nullopt;
  return Quantity{static_cast<double>(number), unit};
}

}  // namespace

LabelUnits::LabelUnits(const Profile& profile)
    : strings_(profile.symbols.strings), units_(strings_.size()) {
  for (const Label& label : profile.label_sets.labels) {
    if (units_[label.key] == StringId::empty) units_[label.key] = label.unit;
  }
}

std::string_view LabelUnits::of(StringId key) const {
  if (units_[key] != StringId::empty) return strings_[units_[key]];
  return strings_[key] == "request" || strings_[key] == "alignment" ? "bytes" : strings_[key];
}

LabelFilter::LabelFilter(const Profile& profile, const std::string& text, const std::string& field)
    : strings_(profile.symbols.strings), units_(profile) {
  std::string_view value = text;
  if (const auto equals = value.find('='); equals != std::string_view::npos) {
    key_ = value.substr(0, equals);
    value.remove_prefix(equals + 1);
  }
  range_ = parse_range(value);
  if (range_) return;
  for (const std::string_view pattern : split(value, ',')) {
    patterns_.emplace_back(std::string(pattern), field);
  }
}

/// Parses `N`, `N:`, `:N` or `N:M`. Other text gives nothing, and is then taken as patterns.
std::optional<LabelFilter::Range> LabelFilter::parse_range(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  const auto first = parse_quantity(ends.front().empty() ? ends.back() : ends.front());
  if (ends.size() > 2 || !first) return std::nullopt;
  const Scaled bound = scale_value(first->number, first->unit, first->unit);
  constexpr double kFar = std::numeric_limits<double>::infinity();
  if (ends.size() == 1) return Range{bound.value, bound.value, bound.unit};
  if (ends[0].empty()) return Range{-kFar, bound.value, bound.unit};
  if (ends[1].empty()) return Range{bound.value, kFar, bound.unit};

  const auto second = parse_quantity(ends[1]);
  if (!second) return std::nullopt;
  const Scaled most = scale_value(second->number, second->unit, bound.unit);
  if (most.unit != bound.unit) return std::nullopt;
  return Range{bound.value, most.value, bound.unit};
}

bool LabelFilter::in_range(const Label& label) const {
  if (!label.is_number() || !has_key(label)) return false;
  const Scaled scaled =
      scale_value(static_cast<double>(label.number), units_.of(label.key), range_->unit);
  return scaled.unit == range_->unit && scaled.value >= range_->least &&
         scaled.value <= range_->most;
}

bool LabelFilter::matches_text(const Regex& regex, std::span<const Label> labels) const {
  return std::ranges::any_of(labels, [&](const Label& label) {
    if (label.is_number() || !has_key(label)) return false;
    if (!key_.empty()) return regex.found_in(strings_[label.text]);
    return regex.found_in(
        std::string(strings_[label.key]).append(":").append(strings_[label.text]));
  });
}

bool LabelFilter::matches(std::span<const Label> labels) const {
  if (range_) return std::ranges::any_of(labels, [&](const Label& l) { return in_range(l); });
  const auto found = [&](const Regex& regex) { return matches_text(regex, labels); };
  return key_.empty() ? std::ranges::all_of(patterns_, found)
                      : std::ranges::any_of(patterns_, found);
}

}  // namespace emberline
