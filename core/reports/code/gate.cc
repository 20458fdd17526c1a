#include "core/reports/code/gate.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/units.h"
#include "core/reports/function_search.h"
#include "core/reports/rows.h"

namespace emberline {
namespace {

/// The most that a budget allows in the later runs, in stored values. It is not one of growth.
double ceiling_of(const Budget& budget, const Analysis& analysis) {
  if (budget.kind == Budget::Kind::share)
    return budget.limit / 100 * static_cast<double>(analysis.weights().total(NodeId::root).after);
  const Metric& metric = analysis.metric();
  const std::optional<Unit> wanted = find_unit(budget.unit);
  const std::optional<Unit> stored = find_unit(metric.unit);
  if (wanted.has_value() != stored.has_value() || (wanted && wanted->family != stored->family)) {
    throw bad_field("budget", fmt::format("{} does not fit the metric {}, whose unit is {}",
                                          quoted_excerpt(budget.text), quoted_excerpt(metric.name),
                                          quoted_excerpt(metric.unit)));
  }
  return budget.limit * (wanted ? wanted->size / stored->size : 1) *
         static_cast<double>(metric.scale);
}

CheckedBudget check_budget(const Analysis& by_name, CurrentCode& code, const Budget& budget) {
  const bool is_growth = budget.kind == Budget::Kind::growth;
  const double ceiling = is_growth ? 0 : ceiling_of(budget, by_name);
  const std::vector<Row> rows = find_functions(by_name, budget.function, false);
  if (rows.empty()) return {budget.function, budget.text};
  if (rows.size() > 1) {
    throw bad_field(
        "budget",
        fmt::format("{} fits both {} and {}; give the whole name", quoted_excerpt(budget.function),
                    quoted_excerpt(rows[0].name), quoted_excerpt(rows[1].name)));
  }
  const auto costs = row_costs(by_name);
  const RowId id{rows[0].row_id};
  const Change change =
      by_name.noise()->judge((*costs)[id].total, costs->repeats[index_of(id)].total,
                             is_growth ? budget.limit : by_name.view().threshold);
  return {budget.function, budget.text,
          is_growth ? change.verdict == Verdict::changed && change.change > 0
                    : static_cast<double>(change.after) > ceiling,
          place_change(by_name, code, {change, rows[0].key, rows[0].name, true})};
}

}  // namespace

Budget parse_budget(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  if (equals != npos && equals != 0) {
    Budget budget{text.substr(0, equals), text.substr(equals + 1)};
    const bool is_growth = budget.text.starts_with('+');
    const char* const end = budget.text.data() + budget.text.size();
    const auto [rest, error] =
        std::from_chars(budget.text.data() + (is_growth ? 1 : 0), end, budget.limit);
    const std::string_view unit = trim({rest, end});
    const bool is_number = error == std::errc() && std::isfinite(budget.limit) && budget.limit >= 0;
    if (is_number && unit == "%") {
      budget.kind = is_growth ? Budget::Kind::growth : Budget::Kind::share;
      return budget;
    }
    if (is_number && !is_growth && (unit.empty() || find_unit(unit))) {
      budget.unit = unit;
      return budget;
    }
  }
  throw bad_field("budget",
                  "expected NAME=+20% for growth, NAME=15% for a share, or NAME=200ms for "
                  "an amount, got " +
                      quoted_excerpt(text));
}

Checked check_for_regressions(const Analysis& analysis, CurrentCode& code,
                              const std::vector<Budget>& budgets) {
  Checked checked{findings(analysis, code)};
  const Analysis by_name = analysis.at(Granularity::functions);
  for (const Budget& budget : budgets) {
    const CheckedBudget& result = checked.budgets.emplace_back(check_budget(by_name, code, budget));
    if (budget.kind != Budget::Kind::growth || !result.found) continue;
    std::erase_if(checked.grew, [&](const Culprit& one) { return one.name == result.found->name; });
  }
  checked.regressed = (checked.whole->verdict == Verdict::changed && checked.whole->change > 0) ||
                      !checked.grew.empty() ||
                      std::ranges::any_of(checked.budgets, &CheckedBudget::exceeded);
  return checked;
}

}  // namespace emberline
