#include "core/model/units.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/base/text.h"

namespace emberline {
namespace {

struct Spelling {
  Unit unit;
  std::array<std::string_view, 3> names;
};

constexpr auto kMemory = UnitFamily::memory;
constexpr auto kTime = UnitFamily::time;
constexpr auto kGcu = UnitFamily::gcu;

// Smallest first within a family.
constexpr std::array<Spelling, 20> kUnits{{
    {{kMemory, "B", 1}, {"b", "byte"}},
    {{kMemory, "kB", 0x1p10}, {"kb", "kbyte", "kilobyte"}},
    {{kMemory, "MB", 0x1p20}, {"mb", "mbyte", "megabyte"}},
    {{kMemory, "GB", 0x1p30}, {"gb", "gbyte", "gigabyte"}},
    {{kMemory, "TB", 0x1p40}, {"tb", "tbyte", "terabyte"}},
    {{kMemory, "PB", 0x1p50}, {"pb", "pbyte", "petabyte"}},
    {{kTime, "ns", 1}, {"ns", "nanosecond"}},
    {{kTime, "us", 1e3}, {"us", "µs", "microsecond"}},
    {{kTime, "ms", 1e6}, {"ms", "millisecond"}},
    {{kTime, "s", 1e9}, {"s", "sec", "second"}},
    {{kTime, "hrs", 3600e9}, {"h", "hr", "hour"}},
    {{kGcu, "n*GCU", 1e-9}, {"nanogcu"}},
    {{kGcu, "u*GCU", 1e-6}, {"microgcu"}},
    {{kGcu, "m*GCU", 1e-3}, {"milligcu"}},
    {{kGcu, "GCU", 1}, {"gcu"}},
    {{kGcu, "k*GCU", 1e3}, {"kilogcu"}},
    {{kGcu, "M*GCU", 1e6}, {"megagcu"}},
    {{kGcu, "G*GCU", 1e9}, {"gigagcu"}},
    {{kGcu, "T*GCU", 1e12}, {"teragcu"}},
    {{kGcu, "P*GCU", 1e15}, {"petagcu"}},
}};

Unit fallback(UnitFamily family) {
  return *find_unit(family == kMemory ? "b" : family == kTime ? "s" : "gcu");
}

Unit largest_unit_within(UnitFamily family, double magnitude) {
  Unit best = fallback(family);
  for (const Spelling& spelling : kUnits) {
    if (spelling.unit.family == family && magnitude / spelling.unit.size >= 1) best = spelling.unit;
  }
  return best;
}

}  // namespace

std::optional<Unit> find_unit(std::string_view name) {
  std::string plain = to_lower(name);
  if (plain.size() > 2 && plain.back() == 's' && plain != "µs") plain.pop_back();
  if (plain.empty()) return std::nullopt;
  for (const Spelling& spelling : kUnits) {
    if (name == spelling.unit.symbol ||
        std::ranges::find(spelling.names, plain) != spelling.names.end()) {
      return spelling.unit;
    }
  }
  return std::nullopt;
}

Scaled scale_value(double value, std::string_view from, std::string_view to) {
  const bool automatic = to == "auto" || to == "minimum";
  const std::optional<Unit> source = find_unit(from);
  if (!source) {
    const bool unprinted = automatic || to == "count" || to == "sample" || to == "unit";
    return {value, std::string(unprinted ? "" : to)};
  }
  const double base = value * source->size;
  std::optional<Unit> target =
      automatic ? largest_unit_within(source->family, std::abs(base)) : find_unit(to);
  if (!target || target->family != source->family) target = fallback(source->family);
  return {base / target->size, std::string(target->symbol)};
}

std::string format_value(double value, std::string_view from, std::string_view to) {
  const Scaled scaled = scale_value(value, from, to);
  std::string number = fmt::format("{:.2f}", scaled.value);
  if (number.ends_with(".00")) number.resize(number.size() - 3);
  return number == "0" || number == "-0" ? "0" : number + scaled.unit;
}

std::string format_percent(std::int64_t value, std::int64_t total) {
  const double share =
      total == 0 ? 0 : std::abs(static_cast<double>(value) / static_cast<double>(total)) * 100;
  const char* sign = value < 0 && total != 0 ? "-" : "";
  if (share >= 99.95 && share <= 100.05) return fmt::format("{}100%", sign);
  return share >= 1 ? fmt::format("{}{:.2f}%", sign, share) : fmt::format("{}{:.2g}%", sign, share);
}

}  // namespace emberline
