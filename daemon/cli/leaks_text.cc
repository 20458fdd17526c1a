#include "daemon/cli/leaks_text.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/model/units.h"
#include "core/reports/code/cells.h"
#include "daemon/cli/terminal.h"

namespace emberline {
namespace {

/// Draws one bar for each amount, from 0 up to the largest.
std::string bar_chart(const std::vector<std::int64_t>& amounts) {
  constexpr std::array kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto most = static_cast<double>(std::max<std::int64_t>(std::ranges::max(amounts), 1));
  std::string chart;
  for (const std::int64_t amount : amounts)
    chart += kBars.at(std::lround(static_cast<double>(amount) / most * (kBars.size() - 1)));
  return chart;
}

std::string place_of_leak(const Page& page, const LeakLine& line) {
  const std::string file =
      line.uri.empty() ? page.path(line.file) : short_path(uri_to_path(line.uri));
  std::string function = printable(line.function);
  if (line.line == 0) return function;
  const std::string place = fmt::format("{}{}:{}", line.uncertain ? "≈ " : "", file, line.line);
  if (line.whole_function) return place + "  somewhere in " + function;
  constexpr std::size_t kLongestCode = 60;
  return place + "  " +
         (line.code.empty() ? function : printable(repair_utf8(line.code.substr(0, kLongestCode))));
}

}  // namespace

void print_leaks(Page& page, const Leaks& leaks) {
  const CostText text(leaks, page.analysis().view());
  const std::size_t count = leaks.moments.size();
  const Metadata& metadata = page.analysis().profile().metadata;
  std::string when = metadata.snapshots.empty() ? "moments" : "snapshots";
  // Snapshots that do not say when they were taken have no duration.
  if (metadata.snapshots.empty() || metadata.duration_nanos > 0)
    when += " over " +
            format_value(static_cast<double>(leaks.moments.back() - leaks.moments.front()), "ns");
  page.line("{} at {} {}: {} to {}  {}", printable(leaks.metric), count, when,
            text.amount(leaks.held.front()), text.amount(leaks.held.back()), bar_chart(leaks.held));
  if (std::ranges::count(leaks.lines, Trend::growing, &LeakLine::trend) == 0)
    page.line("\nNo line keeps growing.");
  std::optional<Trend> trend;
  for (const LeakLine& line : leaks.lines) {
    const bool churns = line.trend == Trend::churns;
    if (std::exchange(trend, line.trend) != line.trend) {
      page.line("\n{}", page.bold(churns                         ? "Comes and goes"
                                  : line.trend == Trend::growing ? "Keeps growing"
                                                                 : "Grew, but not steadily"));
      page.line("{:>10}{:>10}", churns ? "allocated" : "growth", churns ? "most seen" : "held");
    }
    page.line("{:>10}{:>10}  {}  {}",
              !churns              ? "+" + text.amount(line.growth)
              : line.allocated > 0 ? text.amount(line.allocated)
                                   : "",
              text.amount(churns ? line.most : line.held.back()), bar_chart(line.held),
              place_of_leak(page, line));
  }
  if (leaks.more > 0) page.line("\n{} more are left out; --node-count=0 shows all.", leaks.more);
}

}  // namespace emberline
