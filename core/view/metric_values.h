#pragma once
#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/model/profile.h"
#include "core/view/view.h"
#include "core/view/weights.h"

namespace emberline {

/// Reads one metric's value in each sample, clipped to the view's time ranges. It points into the
/// profile, and applies no other filter.
///
/// In a metric of time, a sample lasts as long as its value, and a range takes the part that lies
/// inside it: a sample of 10 ms at 95 ms gives 5 ms to the range from 0 to 100 ms. In any other
/// metric, a sample counts wholly where it starts. Either way, adjacent ranges add up exactly.
///
/// With `View::held_at`, a sample counts only if its memory is held at that moment. The metric of
/// what is in use at the end then gives what is in use at that moment instead.
class MetricValues {
 public:
  /// Throws if the view's ranges are invalid, or if the profile has no times or lifetimes for them.
  /// If only this metric has no times, it is 0 in any range.
  MetricValues(const Profile& profile, const View& view, std::size_t metric);

  /// A sample's value on each side of a comparison. Unlike in a `Weight`, they can be negative.
  struct Sides {
    std::int64_t after = 0;
    std::int64_t before = 0;
  };

  [[gnu::always_inline]] Sides sides(std::size_t sample) const {
    if (held_in_ != nullptr && !held_in_->is_held_at(sample, held_at_)) return {};
    const std::int64_t value = values_[sample];
    if (times_ != nullptr) {
      return {part(value, times_[sample], range_),
              base_range_ ? part(value, times_[sample], *base_range_) : 0};
    }
    const std::int64_t before = before_ == nullptr ? 0 : before_[sample];
    return {value + before, before};
  }
  /// Returns the signed value that pprof reports.
  std::int64_t value(std::size_t sample) const {
    const Sides both = sides(sample);
    return both.after - both.before;
  }
  [[gnu::always_inline]] Weight weight(std::size_t sample) const {
    const auto [after, before] = sides(sample);
    const auto positive = [](std::int64_t value) { return std::max<std::int64_t>(value, 0); };
    return {positive(after) + positive(-before), positive(before) + positive(-after)};
  }
  bool is_comparison() const { return before_ != nullptr || base_range_.has_value(); }

 private:
  void hold_at(const Profile& profile, std::size_t metric, std::int64_t moment);
  std::int64_t part(std::int64_t value, std::int64_t time, const TimeRange& range) const {
    return until(value, time, range.end) - until(value, time, range.start);
  }
  /// Returns the part of the `value` of a sample that starts at `time` which lies before `moment`.
  std::int64_t until(std::int64_t value, std::int64_t time, std::int64_t moment) const {
    if (moment <= time) return 0;
    if (step_nanos_ == 0 || value <= 0) return value;
    if (step_nanos_ == 1) return std::min(value, moment - time);
    const double steps = static_cast<double>(moment - time) / step_nanos_;
    return steps < static_cast<double>(value) ? static_cast<std::int64_t>(steps) : value;
  }

  const std::int64_t* values_;
  /// Null unless the profile is a comparison.
  const std::int64_t* before_;
  /// Null when the view has no range.
  const std::int64_t* times_ = nullptr;
  /// Null when the view has no moment.
  const SampleTable* held_in_ = nullptr;
  std::int64_t held_at_ = 0;
  TimeRange range_{0, INT64_MAX};
  std::optional<TimeRange> base_range_;
  /// The nanoseconds that a value of 1 stands for, or 0 if the metric does not measure time.
  double step_nanos_;
};

}  // namespace emberline
