#include "core/reports/cost_text.h"

#include <cmath>

#include <fmt/format.h>

#include "core/model/units.h"
#include "core/view/view.h"

namespace emberline {
namespace {

std::string whole(double size) { return fmt::format("{}", fmt::group_digits(std::llround(size))); }

/// A half is rounded up, where `fmt` alone would round it to the even digit.
std::string fixed(double size, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return fmt::format("{:.{}f}", std::round(size * scale) / scale, decimals);
}

/// Three significant digits, or up to two under 1. A large number keeps all of its whole digits.
std::string three_digits(double size) {
  if (size >= 99.95) return whole(size);
  if (size >= 0.995) return fixed(size, size >= 9.995 ? 1 : 2);
  const std::string text = fixed(size, 1 - static_cast<int>(std::floor(std::log10(size))));
  return text.substr(0, text.find_last_not_of('0') + 1);
}

/// `4,096`, `1.20M`.
std::string count_text(double size) {
  if (size < 100'000) return size == std::floor(size) ? whole(size) : three_digits(size);
  const std::string_view suffixes = "kMGTPE";
  std::size_t power = 0;
  for (size /= 1000; size >= 999.5 && power + 1 < suffixes.size(); size /= 1000) ++power;
  return three_digits(size) + suffixes[power];
}

/// The unit in which to print `size`, which is in the unit `from`. It is the unit `wanted` if that
/// measures the same thing, and otherwise the largest in which the rounded size is at least 1.
std::string unit_for(double size, const std::string& from, const std::string& wanted) {
  const Unit source = *find_unit(from);
  if (const auto unit = find_unit(wanted); unit && unit->family == source.family) return wanted;
  if (source.family == UnitFamily::time && size * source.size < 1) return "ns";
  // For example, 999.7 ms rounds to 1.00 s.
  return scale_value(size / 0.9995, from, "auto").unit;
}

std::string symbol_of(const std::string& unit) {
  if (unit == "us") return "µs";
  return unit == "hrs" ? "h" : unit;
}

}  // namespace

double percent_of(std::int64_t cost, std::int64_t total) {
  return total == 0 ? 0 : std::abs(100 * static_cast<double>(cost) / static_cast<double>(total));
}

CostText::CostText(Summary summary, const View& view)
    : summary_(std::move(summary)), unit_(view.unit), divide_by_(view.divide_by) {}

std::string CostText::sign(std::int64_t cost) const {
  if (cost < 0) return "-";
  return cost > 0 && summary_.comparison ? "+" : "";
}

std::string CostText::amount(std::int64_t cost) const {
  if (cost == 0) return "0";
  const double size =
      std::abs(static_cast<double>(cost) / static_cast<double>(summary_.scale) / divide_by_);
  if (!find_unit(summary_.unit)) return count_text(size);
  const Scaled scaled = scale_value(size, summary_.unit, unit_for(size, summary_.unit, unit_));
  const bool exact = find_unit(scaled.unit)->size == 1 && scaled.value == std::floor(scaled.value);
  return (exact ? whole(scaled.value) : three_digits(scaled.value)) + " " + symbol_of(scaled.unit);
}

std::string CostText::value(std::int64_t cost) const { return sign(cost) + amount(cost); }

std::string CostText::percent(std::int64_t cost, bool one_decimal) const {
  const double size = percent_of(cost, summary_.total);
  if (size == 0) return "0%";
  // This is a bound on the size, so it has no sign.
  if (size < (one_decimal ? 0.05 : 0.01)) return one_decimal ? "<0.1%" : "<0.01%";
  // Rounding must not make a part look like the whole.
  if (size >= 99.95 && size < 100) return sign(cost) + "99.9%";
  const int decimals = one_decimal || size >= 0.995 ? 1 : 2;
  return sign(cost) + fixed(size, size >= 100 ? 0 : decimals) + "%";
}

std::string CostText::both(std::int64_t cost) const {
  return cost == 0 ? "0" : fmt::format("{} ({})", value(cost), percent(cost));
}

std::string CostText::self_and_total(const SelfTotal& costs) const {
  return fmt::format("self {}, total {}", both(costs.self), both(costs.total));
}

bool CostText::is_under(std::int64_t cost, double threshold) const {
  return percent_of(cost, summary_.total) < threshold;
}

}  // namespace emberline
