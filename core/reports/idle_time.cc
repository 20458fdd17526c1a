#include "core/reports/idle_time.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/times.h"
#include "core/model/units.h"

namespace emberline {

IdleTime idle_time(const Analysis& analysis) {
  struct Sum {
    std::int64_t cost = 0;
    std::set<std::uint32_t> threads;
  };
  const Profile& profile = analysis.profile();
  const auto idle = analysis.idle_stacks();
  const MetricValues values = analysis.values(analysis.metric_index());
  const Threads threads(profile);
  Sum all;
  std::map<std::string_view, Sum> by_name;
  for (std::size_t s = 0; s < profile.samples.size(); ++s) {
    const FunctionId place = idle->place_of(profile.samples.stack[s]);
    const std::int64_t cost = place == FunctionId::unknown ? 0 : values.weight(s).width();
    if (cost == 0 || !analysis.keeps(s)) continue;
    for (Sum* sum :
         {&all, &by_name[profile.symbols.strings[profile.symbols.functions[place].name]]}) {
      sum->cost += cost;
      if (const std::uint32_t thread = threads.of[profile.samples.labels[s]]; thread != 0)
        sum->threads.insert(thread);
    }
  }
  const std::int64_t whole = analysis.weights().total(NodeId::root).width();
  IdleTime result{summarize(analysis), all.cost,
                  whole == 0 ? 0 : static_cast<double>(all.cost) / static_cast<double>(whole),
                  static_cast<std::uint32_t>(all.threads.size())};
  for (const auto& [name, sum] : by_name)
    result.places.push_back(
        {std::string(name), sum.cost, static_cast<std::uint32_t>(sum.threads.size())});
  std::ranges::stable_sort(result.places, std::greater(), &IdlePlace::cost);
  return result;
}

std::string describe_idle_time(const IdleTime& idle) {
  constexpr std::size_t kMostNamed = 3;
  if (idle.places.empty()) return "no thread is idle in a pool or a loop that Emberline knows";
  std::vector<std::string> names;
  for (const IdlePlace& place :
       std::span(idle.places).first(std::min(idle.places.size(), kMostNamed)))
    names.push_back(printable(place.name));
  if (idle.places.size() > kMostNamed)
    names.push_back(fmt::format("and {} more", idle.places.size() - kMostNamed));
  return fmt::format(
      "left out {} ({:.0f}%) in which {} waited for work, in {}",
      format_value(static_cast<double>(idle.cost) / static_cast<double>(idle.scale), idle.unit),
      100 * idle.share,
      idle.thread_count > 1    ? fmt::format("{} threads", idle.thread_count)
      : idle.thread_count == 1 ? "a thread"
                               : "threads",
      join(names, ", "));
}

}  // namespace emberline
