#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

/// Returns the index of the metric that the profile names as its default, or else of the last one.
std::size_t default_metric(const Profile& profile);

/// Returns the index of the metric that `name` selects, as pprof's `sample_index` does: by its
/// name, by its index in decimal, or the default if `name` is empty. `inuse_space` also selects a
/// metric named `space`. If nothing matches, it throws an error that lists the metrics.
std::size_t find_metric(const Profile& profile, const std::string& name);

/// 1 or 0 for each sample. A pass over bytes takes a fraction of the time of one over bits.
using SampleMarks = std::vector<std::uint8_t>;

struct TotalOptions {
  /// Divides the total by the sum of the first metric, which pprof's `-mean` takes to be a count.
  bool mean = false;
  /// For each sample, whether it counts. If this is null, all samples count.
  const SampleMarks* kept = nullptr;
  /// False if the view hides `kBaseLabel`. pprof then cannot tell the baseline's samples from the
  /// others, and sums them all.
  bool sees_base_label = true;
};

/// Returns the value that pprof shows as 100%: the sum of the absolute values of the samples. In a
/// comparison only the samples with `kBaseLabel` are summed, unless that sum is 0.
std::int64_t metric_total(const Profile& profile, std::size_t metric,
                          const TotalOptions& options = {});

}  // namespace emberline
