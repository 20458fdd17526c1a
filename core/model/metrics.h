#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

/// The index of the metric that the profile prefers; failing that, the last.
std::size_t default_metric(const Profile& profile);

/// pprof's `sample_index`: a name, a number from 0, or empty for the default. Anything else is an
/// error that lists the choices.
std::size_t find_metric(const Profile& profile, const std::string& name);

struct TotalOptions {
  /// Divides by the sum of the first metric.
  bool mean = false;
  /// The samples that count; all if null.
  const std::vector<bool>* kept = nullptr;
  /// False once a view has hidden the label that marks a diff's baseline.
  bool sees_base_label = true;
};

/// pprof's base of percentages: the sum of the samples' magnitudes, and in a diff the baseline's.
std::int64_t metric_total(const Profile& profile, std::size_t metric,
                          const TotalOptions& options = {});

}  // namespace emberline
