#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "core/model/profile.h"

// What the names of metrics mean.
namespace emberline {

struct MetricMeaning {
  /// Plain words for the name, such as "Bytes in use". It is the name itself if that is not known.
  std::string title;
  /// One line on what the metric counts and what it misses. It is empty if the name is not known.
  std::string description;
};
/// `format` is that of `Metadata`, since profilers count different things under one name.
MetricMeaning meaning_of(const Metric& metric, std::string_view format);

/// Whether a metric is time in which threads ran, waited, or did either.
enum class TimeKind { none, running, waiting, wall };
TimeKind time_kind(const Metric& metric);

/// Returns the index of the metric of a kind. Of several it takes the default, or else the first.
std::optional<std::size_t> find_time_metric(const Profile& profile, TimeKind kind);

/// Adds a metric that is the sum of those in `parts`, all of which must be in nanoseconds.
void add_sum_of_times(std::vector<Metric>& metrics, SampleTable& samples, const std::string& name,
                      std::span<const std::size_t> parts);

}  // namespace emberline
