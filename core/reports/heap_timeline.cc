#include "core/reports/heap_timeline.h"

#include <algorithm>
#include <cmath>

#include "core/model/times.h"

namespace emberline {

std::int64_t HeldSteps::at(std::int64_t moment) const {
  const auto later = std::ranges::upper_bound(all, moment, {}, &HeldStep::time);
  return later == all.begin() ? 0 : std::prev(later)->amount;
}

std::shared_ptr<const HeldSteps> held_steps_of(const Analysis& analysis) {
  return analysis.cached<HeldSteps>("held", [&] {
    return HeldSteps{
        held_steps(analysis.profile().samples, [&](std::size_t s) { return analysis.keeps(s); })};
  });
}

HeldTimeline held_timeline(const Analysis& analysis, const Span& range, std::uint32_t slices) {
  const auto steps = held_steps_of(analysis);
  const HeldStep peak = peak_of(steps->all);
  HeldTimeline result{.peak = peak.amount, .peak_time = peak.time};
  const auto edge = [&](std::uint32_t slice) {
    const double time =
        static_cast<double>(range.start) + static_cast<double>(range.width) * slice / slices;
    return static_cast<std::int64_t>(std::ceil(std::min(time, 2 * kLongestTime)));
  };
  auto next = std::ranges::lower_bound(steps->all, range.start, {}, &HeldStep::time);
  for (std::uint32_t slice = 0; slice < slices; ++slice) {
    HeldStep highest{edge(slice), steps->at(edge(slice))};
    for (const std::int64_t end = edge(slice + 1); next != steps->all.end() && next->time < end;
         ++next) {
      if (next->amount > highest.amount) highest = *next;
    }
    result.amounts.push_back(highest.amount);
    result.moments.push_back(highest.time);
  }
  return result;
}

}  // namespace emberline
