#include "core/reports/code/trend.h"

#include <algorithm>
#include <vector>

namespace emberline {

Growth growth_of(std::span<const std::int64_t> held, std::int64_t allocated) {
  // A sampling profiler's figures wander by a few percent.
  constexpr std::int64_t kNoiseDivisor = 50;
  // The floor is the least that is held from each moment on. Garbage comes and goes above it.
  std::vector<std::int64_t> floor(held.begin(), held.end());
  std::int64_t largest_step = 0;
  std::int64_t largest_fall = 0;
  std::size_t rises = 0;
  for (std::size_t i = floor.size() - 1; i-- > 0;) {
    floor[i] = std::min(floor[i], floor[i + 1]);
    largest_step = std::max(largest_step, floor[i + 1] - floor[i]);
    largest_fall = std::max(largest_fall, held[i] - held[i + 1]);
    rises += floor[i] < floor[i + 1] ? 1 : 0;
  }
  const std::int64_t gain = held.back() - held.front();
  const std::int64_t noise = held.back() / kNoiseDivisor;
  // A spike hides no leak whose floor rises in two steps of three. With few steps, chance does
  // that.
  constexpr std::size_t kFewestSteps = 5;
  const std::size_t steps = held.size() - 1;
  const bool rises_steadily = steps >= kFewestSteps && rises * 3 >= steps * 2;
  if (gain <= noise || (gain <= largest_fall && !rises_steadily)) {
    const bool turns_over = allocated / 2 > std::ranges::max(held);
    const bool swings = largest_fall > noise && floor.back() - floor.front() > noise;
    const bool has_spike = std::ranges::max(held) - std::max(held.front(), held.back()) > noise;
    return {turns_over || swings || has_spike ? Trend::churns : Trend::steady};
  }
  const std::int64_t rise = floor.back() - floor.front();
  const std::int64_t late_rise = floor.back() - floor[(floor.size() - 1) / 2];
  const bool keeps_growing = rise - largest_step > rise / 10 && late_rise > rise / 10;
  return {keeps_growing ? Trend::growing : Trend::grew_once, gain};
}

}  // namespace emberline
