#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace emberline {

enum class UnitFamily { memory, time, gcu };

struct Unit {
  UnitFamily family;
  /// As it is printed: `kB`, `ms`.
  std::string_view symbol;
  /// In the family's base unit.
  double size;
};

/// Knows pprof's spellings: `ms`, `milliseconds`, `KB`.
std::optional<Unit> find_unit(std::string_view name);

struct Scaled {
  double value;
  std::string unit;
};

/// Converts as pprof does. `to` may be `auto` or `minimum`, for the largest unit in which the
/// value is at least 1. A unit that is not known is never scaled.
Scaled scale_value(double value, std::string_view from, std::string_view to);

/// Two decimals and the unit, as pprof prints it: `2.50s`, `20ms`, `0`.
std::string format_value(double value, std::string_view from, std::string_view to = "auto");

/// `value` as a share of `total`, as pprof prints it but with its sign: `100%`, `-3.25%`, `0.2%`.
std::string format_percent(std::int64_t value, std::int64_t total);

}  // namespace emberline
