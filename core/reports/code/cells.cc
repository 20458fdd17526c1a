#include "core/reports/code/cells.h"

#include <algorithm>
#include <array>

namespace emberline {
namespace {

std::int32_t heat_of(std::int64_t cost, std::int64_t in_view) {
  constexpr std::array kSteps = {0.0, 1.0, 5.0, 15.0, 40.0};
  const auto heat = std::ranges::upper_bound(kSteps, percent_of(cost, in_view)) - kSteps.begin();
  return static_cast<std::int32_t>(cost < 0 ? -heat : heat);
}

}  // namespace

std::vector<Cell> cells_of(std::span<const CurrentLineCost> lines, const CostText& text,
                           const AnnotationSettings& settings, std::int64_t in_view) {
  const auto figure = [&](std::int64_t cost) {
    return settings.format == CostFormat::percent ? text.percent(cost, true) : text.value(cost);
  };
  std::vector<Cell> cells;
  for (const CurrentLineCost& line : lines) {
    const std::int64_t cost = settings.cost == CostKind::self ? line.self : line.total;
    if (cost == 0 || text.is_under(cost, settings.threshold)) continue;
    cells.push_back({line.line, (line.uncertain ? "≈" : "") + figure(cost), heat_of(cost, in_view),
                     line.stale, line.added});
    if (!line.judged) continue;
    cells.back().verdict =
        (settings.cost == CostKind::self ? line.judged->self : line.judged->total).verdict;
  }
  return cells;
}

}  // namespace emberline
