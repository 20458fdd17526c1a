#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/model/profile.h"

// When samples were taken, and on which thread.
namespace emberline {

/// The greatest time or duration, in nanoseconds (73 years). The sum of two still fits in an int64.
inline constexpr double kLongestTime = 0x1p61;

/// Returns how many nanoseconds a stored value of 1 stands for, or 0 if the metric is not a time.
double step_nanos(const Metric& metric);

/// Throws a `bad_field` error for the request's `field` if the metric's samples have no times.
void require_times(const Profile& profile, std::size_t metric, const std::string& field);

/// Returns when the last sample ends, in nanoseconds after the first starts, or 0 if the samples
/// have no times. A sample lasts for its greatest value in any metric of time, or until its memory
/// is freed, and at least 1 ns.
std::int64_t end_time(const Profile& profile);

/// Whether each thread's samples are laid end to end from 0, because the profiler wrote only their
/// order. Time in which a thread did not exist, or was not sampled, is then missing.
bool has_only_order(const Metadata& metadata);

struct Thread {
  /// `PROCESS/NAME#TID`, without the parts that the profile lacks. It is unique within the profile.
  std::string id;
  std::string name;
  std::string process;
  std::string tid;
};

/// The threads of a profile, as named by the labels `thread`, `process` and `tid`. Samples with
/// none of these labels belong to a thread whose id is empty. That thread is always first in `all`,
/// even if it has no samples.
struct Threads {
  explicit Threads(const Profile& profile);

  std::vector<Thread> all;
  /// For each label set, the index of its thread in `all`.
  Column<LabelSetId, std::uint32_t> of;
};

}  // namespace emberline
