#include "core/model/held.h"

#include <algorithm>

#include "core/base/error.h"

namespace emberline {

std::vector<HeldStep> held_steps(const SampleTable& samples,
                                 const std::function<bool(std::size_t)>& counts) {
  std::vector<HeldStep> changes;
  std::int64_t all = 0;
  for (std::size_t s = 0; s < samples.held.size(); ++s) {
    const std::int64_t amount = samples.held[s];
    if (amount == 0 || samples.lifetime[s] == 0 || !counts(s)) continue;
    // A reader asks before the builder has checked its sums.
    if (__builtin_add_overflow(all, amount, &all))
      throw bad_input("its sizes add up to more than a 64-bit number holds");
    changes.push_back({samples.time[s], amount});
    std::int64_t freed = 0;
    if (samples.lifetime[s] != kNeverFreed &&
        !__builtin_add_overflow(samples.time[s], samples.lifetime[s], &freed))
      changes.push_back({freed, -amount});
  }
  std::ranges::sort(changes, {}, &HeldStep::time);
  std::vector<HeldStep> steps;
  std::int64_t held = 0;
  for (const auto& [time, change] : changes) {
    if (steps.empty() || steps.back().time != time) steps.push_back({time});
    steps.back().amount = held += change;
  }
  return steps;
}

HeldStep peak_of(std::span<const HeldStep> steps) {
  return steps.empty() ? HeldStep{} : *std::ranges::max_element(steps, {}, &HeldStep::amount);
}

}  // namespace emberline
