#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/reader.h"

namespace emberline {

/// What callgrind and pstats record: functions and calls, but no stacks. Costs are not negative,
/// and have one entry a metric; those missing at the end are 0.
struct CallGraph {
  struct Self {
    std::uint32_t function = 0;
    LocationId location{};
    std::vector<std::int64_t> costs;
  };
  struct Call {
    std::uint32_t caller = 0;
    std::uint32_t callee = 0;
    /// The caller's frame.
    LocationId site{};
    /// Inclusive of all that the callee calls.
    std::vector<std::int64_t> costs;
  };

  std::uint32_t function_count = 0;
  std::vector<Self> selves;
  std::vector<Call> calls;
  /// Metrics whose call costs are not inclusive, and only say how to share a callee among callers.
  std::vector<std::size_t> relative_metrics;
};

/// Adds stacks that could have given `graph`, for each metric of `context.out`.
///
/// Every self cost is exact, and so is the total of every function that is on no cycle. A callee is
/// shared among the paths to it in proportion; once a share is too small to see it goes whole to
/// one path, so that paths do not multiply.
void estimate_stacks(const CallGraph& graph, ReadContext& context);

}  // namespace emberline
