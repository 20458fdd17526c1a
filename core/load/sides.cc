#include "core/load/sides.h"

#include <numeric>

#include "core/load/reconcile.h"
#include "core/model/sample_worth.h"

namespace emberline {
namespace {

double sum_of_side(std::span<const NamedProfile> side, std::size_t metric) {
  double sum = 0;
  for (const NamedProfile& run : side) {
    const std::vector<std::int64_t>& values = run.profile.samples.values[metric];
    sum += static_cast<double>(std::accumulate(values.begin(), values.end(), std::int64_t{0}));
  }
  return sum;
}

/// It is 0 if some run that has a cost has no sample counts.
double worth_on_side(std::span<const NamedProfile> side, std::size_t metric) {
  double worths = 0;
  double counted = 0;
  for (const NamedProfile& run : side) {
    if (sum_of_side({&run, 1}, metric) == 0) continue;
    const double worth = sample_worth(run.profile, metric);
    if (worth == 0) return 0;
    worths += worth;
    ++counted;
  }
  return counted == 0 ? 0 : worths / counted;
}

}  // namespace

ComparedInputs weigh_sides(std::span<NamedProfile> after, std::span<NamedProfile> before,
                           const LoadOptions& options, Warnings& warnings) {
  const std::int64_t common = std::lcm(std::ssize(after), std::ssize(before));
  const double after_factor = static_cast<double>(common) / static_cast<double>(after.size());
  const double before_factor = static_cast<double>(common) / static_cast<double>(before.size());
  ComparedInputs compared{.is_normalized = options.normalize};
  const std::size_t metrics = after.front().profile.metrics.size();
  std::vector<double> ratios(metrics, after_factor);
  for (std::size_t m = 0; m < metrics; ++m) {
    if (options.normalize) {
      const double own = sum_of_side(after, m);
      ratios[m] = own == 0 ? 0 : sum_of_side(before, m) * before_factor / own;
    }
    compared.worths.push_back(
        {worth_on_side(before, m) * before_factor, worth_on_side(after, m) * ratios[m]});
  }
  const auto scale_side = [&](std::span<NamedProfile> side, const std::vector<double>& by) {
    for (NamedProfile& run : side) {
      if (options.as_runs && run.profile.is_comparison())
        throw bad_input(run.name + " is a comparison already, so it cannot be one run of another");
      rescale(run, by, warnings);
      for (Metric& metric : run.profile.metrics) metric.scale *= common;
    }
  };
  scale_side(after, ratios);
  scale_side(before, std::vector(metrics, before_factor));
  return compared;
}

}  // namespace emberline
