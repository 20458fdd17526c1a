#include "core/model/sample_worth.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/model/units.h"

namespace emberline {
namespace {

/// A sample's value, with both sides added if the profile is a comparison.
std::int64_t size_of_sample(const SampleTable& samples, std::size_t metric, std::size_t sample) {
  const std::int64_t before = samples.before.empty() ? 0 : samples.before[metric][sample];
  return std::abs(samples.values[metric][sample] + before) + std::abs(before);
}

bool claims_to_count_samples(const Metric& metric) {
  return (metric.name == "samples" || metric.name.ends_with("_samples")) && metric.scale == 1 &&
         !find_unit(metric.unit);
}

/// With this many samples, a common divisor of their values is no coincidence.
constexpr std::size_t kNoCoincidence = 20;

/// Folded stacks do not say what their numbers are. They may be sums of one period, and are then
/// all multiples of the smallest. If they add up to more than a profiler can count, they are
/// weights.
double worth_of_count(const SampleTable& samples, std::size_t metric) {
  constexpr std::int64_t kShortestPeriod = 1000;
  constexpr std::int64_t kMostCounted = 50'000'000;
  std::int64_t smallest = INT64_MAX;
  std::int64_t divisor = 0;
  std::int64_t sum = 0;
  for (std::size_t s = 0; s < samples.size(); ++s) {
    const std::int64_t size = size_of_sample(samples, metric, s);
    if (size == 0) continue;
    sum += size;
    smallest = std::min(smallest, size);
    if (divisor != 1) divisor = std::gcd(divisor, size);
  }
  if (divisor == smallest && divisor >= kShortestPeriod && samples.size() >= kNoCoincidence)
    return static_cast<double>(divisor);
  return sum <= kMostCounted ? 1 : 0;
}

/// Pyroscope drops the counts and the period, but its times are still sums of that period. Their
/// common divisor may be a multiple of it, which errs on the side of more noise.
double period_of_sums(const SampleTable& samples, std::size_t metric) {
  constexpr std::int64_t kShortestNanos = 100'000;
  constexpr std::int64_t kLongestNanos = 100'000'000;
  std::int64_t divisor = 0;
  for (std::size_t s = 0; s < samples.size(); ++s)
    divisor = std::gcd(divisor, size_of_sample(samples, metric, s));
  const bool is_period =
      samples.size() >= kNoCoincidence && divisor >= kShortestNanos && divisor <= kLongestNanos;
  return is_period ? static_cast<double>(divisor) : 0;
}

/// The variance of a sum of samples is the sum of their squared weights. So where weights differ, a
/// sample is worth more than their mean.
double worth_by_counts(const SampleTable& samples, std::size_t metric, std::size_t counts) {
  double sum = 0;
  double uncounted = 0;
  double squares = 0;
  for (std::size_t s = 0; s < samples.size(); ++s) {
    const auto weight = static_cast<double>(size_of_sample(samples, metric, s));
    const auto count = static_cast<double>(size_of_sample(samples, counts, s));
    sum += weight;
    uncounted += count == 0 ? weight : 0;
    squares += weight * weight / std::max(count, 1.0);
  }
  return uncounted < sum / 2 ? squares / sum : 0;
}

}  // namespace

double sample_worth(const Profile& profile, std::size_t metric) {
  if (claims_to_count_samples(profile.metrics[metric]))
    return worth_of_count(profile.samples, metric);
  const std::optional<Unit> unit = find_unit(profile.metrics[metric].unit);
  if (unit && unit->family == UnitFamily::memory) return 0;
  for (std::size_t counts = 0; counts < profile.metrics.size(); ++counts) {
    if (!claims_to_count_samples(profile.metrics[counts])) continue;
    if (const double worth = worth_by_counts(profile.samples, metric, counts); worth > 0)
      return worth;
  }
  const bool has_summed_times =
      profile.metadata.writer == "Pyroscope" && profile.metrics[metric].unit == "nanoseconds";
  return has_summed_times ? period_of_sums(profile.samples, metric) : 0;
}

}  // namespace emberline
