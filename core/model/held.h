#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/model/profile.h"

// The memory in use over time, in a profile whose samples have lifetimes.
namespace emberline {

/// From `time` until the next step, `amount` is held.
struct HeldStep {
  std::int64_t time = 0;
  std::int64_t amount = 0;
};

/// Returns one step for each moment at which a sample that `counts` is allocated or freed, in order
/// of time. Nothing is held before the first.
std::vector<HeldStep> held_steps(const SampleTable& samples,
                                 const std::function<bool(std::size_t sample)>& counts);

/// Returns the first of the highest steps, or zeros if there is no step.
HeldStep peak_of(std::span<const HeldStep> steps);

}  // namespace emberline
