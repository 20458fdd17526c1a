#pragma once
#include <cstdint>
#include <memory>
#include <vector>

#include "core/model/held.h"
#include "core/reports/flame.h"
#include "core/view/analysis.h"

namespace emberline {

/// The memory in use over time, in the unit of `Metadata::held_metric`.
struct HeldTimeline {
  /// The most that is held in each slice of time, and the first moment in the slice when it is.
  std::vector<std::int64_t> amounts;
  std::vector<std::int64_t> moments;
  /// The most that is held in the whole profile, and the first moment when it is.
  std::int64_t peak = 0;
  std::int64_t peak_time = 0;
};

struct HeldSteps {
  std::vector<HeldStep> all;

  /// Returns the amount that is held at a moment.
  std::int64_t at(std::int64_t moment) const;
  std::size_t bytes() const { return bytes_of(all); }
};

/// These count the samples that the view's filters keep. The profile must have lifetimes.
std::shared_ptr<const HeldSteps> held_steps_of(const Analysis& analysis);
HeldTimeline held_timeline(const Analysis& analysis, const Span& range, std::uint32_t slices);

}  // namespace emberline
