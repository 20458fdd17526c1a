#include <algorithm>

#include <fmt/format.h>

#include "daemon/briefs/briefs.h"

namespace emberline {

Brief leaks_brief(const BriefContext& context, const Leaks& leaks) {
  using enum Brief::Column::Kind;
  BriefWriter out(context);
  const CostText text(leaks, context.analysis.view());
  const auto worst = std::ranges::find(leaks.lines, Trend::growing, &LeakLine::trend);
  out.brief().add(worst == leaks.lines.end()
                      ? "No line's memory keeps growing."
                      : fmt::format("The memory that keeps growing most is allocated in {}: +{}.",
                                    out.function_at(*worst), text.amount(worst->growth)));
  out.brief().add(fmt::format("Over {} moments, {} went from {} to {}.", leaks.moments.size(),
                              leaks.metric, text.amount(leaks.held.front()),
                              text.amount(leaks.held.back())));
  out.add_cautions();
  for (const auto& [trend, title] :
       {std::pair(Trend::growing, "Keeps growing"),
        std::pair(Trend::grew_once, "Grew, but not steadily"),
        std::pair(Trend::churns, "Comes and goes, which is no leak")}) {
    Brief::Table table{
        title,
        {{"growth"}, {"held"}, {"allocated"}, {"place", code}, {"function", code}, {"code", code}}};
    for (const LeakLine& line : leaks.lines) {
      if (line.trend != trend) continue;
      table.rows.push_back(
          {{trend == Trend::churns ? "" : "+" + text.amount(line.growth),
            text.amount(line.held.back()), line.allocated == 0 ? "" : text.amount(line.allocated),
            out.place(line), line.function, out.code(line)}});
    }
    out.brief().add(std::move(table));
  }
  if (leaks.more > 0)
    out.brief().add(
        fmt::format("{} more lines are left out; {}.", leaks.more, context.how_to_get_more));
  return out.brief();
}

}  // namespace emberline
