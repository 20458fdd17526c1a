#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "core/base/warnings.h"
#include "core/readers/common/samples.h"
#include "core/readers/jfr/chunk.h"

namespace emberline::jfr {

/// Notices, event by event, the ways in which a recording's figures may mislead.
class Doubts {
 public:
  explicit Doubts(Holdings& held) : held_(held) {}

  /// Takes an event that became a sample of the metric `weight_metric`. The metric's name must
  /// outlive this object. `weight` is absent if the sampling period is unknown.
  void read(const Value& event, std::string_view weight_metric, std::optional<std::int64_t> weight,
            std::int64_t time_nanos);
  /// Takes any other event.
  void ignored(const Value& event, bool from_async_profiler);

  /// Lists the ignored events that the user would expect to see, as in `12 datadog.HeapLiveObject`.
  /// It is empty if there are none.
  std::string ignored_events() const;
  void report(Warnings& warnings) const;

 private:
  struct Counts {
    std::uint64_t weighed = 0;
    std::uint64_t unweighed = 0;
  };
  struct Allocation {
    std::int64_t time_nanos = 0;
    std::int64_t bytes = 0;
  };

  void report_first_allocations(Warnings& warnings) const;

  Holdings& held_;
  std::map<std::string, std::uint64_t, std::less<>> ignored_;
  std::map<std::string_view, Counts> counts_;
  std::int64_t lost_cpu_samples_ = 0;
  // These describe the `jdk.ObjectAllocationSample` events.
  std::uint64_t allocations_ = 0;
  double allocated_bytes_ = 0;
  /// Each thread's earliest one, by the thread's id.
  std::map<std::int64_t, Allocation> first_allocations_;
};

}  // namespace emberline::jfr
