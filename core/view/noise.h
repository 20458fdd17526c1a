#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "core/model/profile.h"
#include "core/view/metric_values.h"
#include "core/view/verdict.h"
#include "core/view/weights.h"

namespace emberline {

/// Tells a change from noise, in one metric of a comparison. docs/comparing.md explains the method
/// and gives its measured error rates. It allows for three kinds of noise:
///
///  - Sampling. A cost of 400 samples is known to about 20, where samples are truly counted.
///  - The machine's speed, which moves all costs of a run together. A cost that only went along
///    with the rest of the program has not changed, as long as speed can explain that.
///  - Whatever else makes a cost differ between the runs of one side, if there are several.
///
/// It is made from all samples and not from those that a view keeps, so a filter changes no verdict
/// unless it changes the cost. It is immutable.
class Noise {
 public:
  Noise(const Profile& profile, std::size_t metric, const MetricValues& values);

  /// `by_repeat` has the part of `cost` that comes from each of the profile's `Repeat`s.
  /// `threshold` is the least change that counts, in percent of the cost before.
  Change judge(const Weight& cost, std::span<const std::int64_t> by_repeat, double threshold) const;

  bool has_counts() const { return worth_.before > 0 && worth_.after > 0; }
  /// By what fraction the machine's speed may have differed between the sides, such as 0.1.
  double speed_allowance() const;
  std::uint32_t runs_before() const { return before_.runs; }
  std::uint32_t runs_after() const { return after_.runs; }
  std::size_t bytes() const { return sizeof(Noise) + bytes_of(repeats_); }

 private:
  struct Side {
    double total = 0;
    std::uint32_t runs = 0;
  };
  struct RepeatSpeed {
    bool is_baseline = false;
    /// The run's total, as a multiple of the mean total of its side.
    double level = 1;
  };

  void measure_speed(const Profile& profile, const MetricValues& values, bool depends_on_speed);
  double variance_between_runs(std::span<const std::int64_t> by_repeat, double unshared) const;

  SampleWorth worth_;
  Side before_;
  Side after_;
  std::vector<RepeatSpeed> repeats_;
  /// These three are logarithms of a ratio of after to before. The first bounds what speed can
  /// explain, and the others bound what the program as a whole showed of it.
  double most_drift_ = 0;
  double slower_ = 0;
  double faster_ = 0;
  /// Student's t for the spread between runs.
  double spread_factor_ = 0;
};

}  // namespace emberline
