#include "core/reports/printed.h"

#include <cmath>

#include <boost/describe/enum_to_string.hpp>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/units.h"

namespace emberline {
namespace {

/// `value` after the view's division, in the metric's unit.
double divided(const Analysis& analysis, std::int64_t value) {
  const double divisor = analysis.view().divide_by;
  const auto whole = static_cast<double>(value);
  return (divisor > 0 ? std::trunc(whole * (1 / divisor)) : whole) /
         static_cast<double>(analysis.metric().scale);
}

bool is_automatic(const std::string& unit) { return unit.empty() || unit == "minimum"; }

/// A field's value as it would be typed on the command line.
template <class T>
std::string option_text(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return boost::describe::enum_to_string(value, "");
  } else if constexpr (std::is_same_v<T, RowFilter>) {
    return row_filter_text(value);
  } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    return join(value, " ");
  } else if constexpr (std::is_same_v<T, std::optional<TimeRange>>) {
    const auto at = [](std::int64_t nanos) {
      return format_value(static_cast<double>(nanos), "ns");
    };
    return at(value->start) + ":" + (value->end == INT64_MAX ? "" : at(value->end));
  } else if constexpr (std::is_same_v<T, std::optional<std::int64_t>>) {
    return format_value(static_cast<double>(value.value_or(0)), "ns");
  } else {
    return fmt::format("{}", value);
  }
}

}  // namespace

std::string printed_value(const Analysis& analysis, std::int64_t value, const std::string& unit) {
  const std::string& wanted = unit.empty() ? analysis.view().unit : unit;
  return format_value(divided(analysis, value), analysis.metric().unit,
                      is_automatic(wanted) ? "auto" : wanted);
}

std::string table_unit(const Analysis& analysis, std::int64_t smallest) {
  if (!is_automatic(analysis.view().unit)) return analysis.view().unit;
  const std::string& from = analysis.metric().unit;
  const auto unit_for = [&](double value) { return scale_value(value, from, "auto").unit; };
  const double most = divided(analysis, analysis.total());
  const double least = smallest == 0 ? most : divided(analysis, smallest);
  // With two decimals, a hundredth of a unit still shows.
  const bool far_apart = unit_for(least) != unit_for(most) && least * 100 < most;
  const std::string unit = unit_for(far_apart ? least * 100 : least);
  return unit.empty() ? from : unit;
}

std::vector<std::string> active_filters(const View& view) {
  const View defaults;
  std::vector<std::string> active;
  for_each_view_field([&]<class T>(std::string_view name, T View::* member, const FieldInfo& info) {
    if (info.printed_as == kNotShown || view.*member == defaults.*member) return;
    const auto add = [&](const auto& value) {
      active.push_back(fmt::format("{}={}", info.printed_as.empty() ? name : info.printed_as,
                                   option_text(value)));
    };
    if constexpr (std::is_same_v<T, std::vector<RowFilter>>) {
      for (const RowFilter& filter : view.*member) add(filter);
    } else {
      add(view.*member);
    }
  });
  return active;
}

}  // namespace emberline
