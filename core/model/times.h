#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/model/profile.h"

// When samples were taken, and on which thread.
namespace emberline {

/// No time or length is taken to be longer, in nanoseconds (73 years), so that sums of two fit.
inline constexpr double kLongestTime = 0x1p61;

/// How many nanoseconds one step of a metric's values lasts; 0 if it does not measure time.
double step_nanos(const Metric& metric);

/// An error for `field` unless the samples have times.
void require_times(const Profile& profile, const std::string& field);

/// When the last sample ends, in any metric. The first starts at 0.
std::int64_t end_time(const Profile& profile);

struct Thread {
  /// Unique in the profile: `PROCESS/NAME#TID`, less the parts that it does not give.
  std::string id;
  std::string name;
  std::string process;
  std::string tid;
};

/// The threads that the labels `thread`, `process` and `tid` name. Samples with none of them
/// belong to a thread whose id is empty.
struct Threads {
  explicit Threads(const Profile& profile);

  std::vector<Thread> all;
  Column<LabelSetId, std::uint32_t> of;
};

}  // namespace emberline
