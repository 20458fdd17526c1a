#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/reader.h"

namespace emberline {

/// What callgrind and pstats record: functions and calls, but no stacks. Costs are not negative,
/// and have one entry a metric; those missing at the end are 0.
struct RecordedGraph {
  using Costs = std::vector<std::int64_t>;
  struct Self {
    std::uint32_t function = 0;
    LocationId location{};
    Costs costs;
  };
  struct Call {
    std::uint32_t caller = 0;
    std::uint32_t callee = 0;
    /// The caller's frame.
    LocationId site{};
    /// Inclusive of all that the callee calls.
    Costs costs;
  };

  std::uint32_t function_count = 0;
  std::vector<Self> selves;
  std::vector<Call> calls;
  /// A function's total, where that is not its self cost plus its calls: under recursion those
  /// count some of it twice.
  std::vector<std::pair<std::uint32_t, Costs>> totals;
  /// Metrics whose call costs are not inclusive, and only say how to share a callee among callers.
  std::vector<std::size_t> relative_metrics;
};

inline std::int64_t cost_in(const RecordedGraph::Costs& costs, std::size_t metric) {
  return metric < costs.size() ? costs[metric] : 0;
}

/// Adds stacks that could have given `graph`, for each metric of `context.out`.
///
/// Every self cost is exact, and so is the total of every function that is on no cycle; that of one
/// on a cycle is the graph's, to a small fraction of the whole. A callee is shared among the paths
/// to it in proportion; once a share is too small to see it goes whole to one path, so that paths
/// do not multiply.
void estimate_stacks(const RecordedGraph& graph, ReadContext& context);

}  // namespace emberline
