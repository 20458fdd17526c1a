#pragma once
#include <cstddef>

#include "core/model/profile.h"

namespace emberline {

/// Returns how much one sample adds to a metric's stored values, such as 10,000,000 for Go's `cpu`
/// in nanoseconds. The noise of a sampling profiler follows from it.
///
/// It is 0 if the profile has no true sample counts for the metric. That is so for traced calls,
/// counted instructions, and heap profiles, whose samples were scaled up.
double sample_worth(const Profile& profile, std::size_t metric);

}  // namespace emberline
