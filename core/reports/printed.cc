#include "core/reports/printed.h"

#include <cmath>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/units.h"

namespace emberline {
namespace {

/// In the metric's unit.
double divided(const Analysis& analysis, std::int64_t value) {
  const double divisor = analysis.view().divide_by;
  const auto whole = static_cast<double>(value);
  return (divisor > 0 ? std::trunc(whole * (1 / divisor)) : whole) /
         static_cast<double>(analysis.metric().scale);
}

bool is_automatic(const std::string& unit) { return unit.empty() || unit == "minimum"; }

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
  const auto when = [](bool on, std::string text) { return on ? std::move(text) : std::string(); };
  const auto range = [](const std::optional<TimeRange>& times) {
    const auto at = [](std::int64_t nanos) {
      return format_value(static_cast<double>(nanos), "ns");
    };
    return times ? at(times->start) + ":" + (times->end == INT64_MAX ? "" : at(times->end)) : "";
  };
  const std::initializer_list<std::pair<std::string_view, std::string>> options = {
      {"focus", view.focus},
      {"ignore", view.ignore},
      {"hide", view.hide},
      {"show", view.show},
      {"show_from", view.show_from},
      {"tagfocus", view.tag_focus},
      {"tagignore", view.tag_ignore},
      {"tagshow", view.tag_show},
      {"taghide", view.tag_hide},
      {"prune_from", view.prune_from},
      {"threads", join(view.threads, " ")},
      {"time_range", range(view.time_range)},
      {"base_range", range(view.base_range)},
      {"collapse", view.collapse},
      {"only_my_code", when(view.only_my_code, "true")},
      {"groups", join(view.groups, " ")},
      {"group_by", when(view.group_by != GroupBy::none,
                        view.group_by == GroupBy::package ? "package" : "module")},
      {"collapse_recursion", when(view.collapse_recursion != Recursion::none,
                                  view.collapse_recursion == Recursion::all ? "all" : "direct")},
      {"fold_percent", when(view.fold_percent > 0, fmt::format("{}", view.fold_percent))}};
  std::vector<std::string> active;
  for (const auto& [name, value] : options) {
    if (!value.empty()) active.push_back(fmt::format("{}={}", name, value));
  }
  return active;
}

}  // namespace emberline
