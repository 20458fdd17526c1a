#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/reader.h"

namespace emberline {

/// A call graph as callgrind and pstats record it: the self cost of each function, and the total
/// cost of each call from one function to another. Functions are numbered from 0.
struct RecordedGraph {
  /// One cost for each metric, none of them negative. Missing entries at the end mean 0.
  using Costs = std::vector<std::int64_t>;
  /// The self cost of one location in a function.
  struct Self {
    std::uint32_t function = 0;
    LocationId location{};
    Costs costs;
  };
  struct Call {
    std::uint32_t caller = 0;
    std::uint32_t callee = 0;
    /// The location in the caller that makes the call.
    LocationId site{};
    /// The total cost of these calls, which includes everything that the callee calls.
    Costs costs;
  };

  std::uint32_t function_count = 0;
  std::vector<Self> selves;
  std::vector<Call> calls;
  /// Overrides the total cost of some functions. By default a total is the function's self cost
  /// plus the cost of its calls, but under recursion that sum counts some cost twice.
  std::vector<std::pair<std::uint32_t, Costs>> totals;
  /// The metrics, such as a count of calls, in which a call's cost is not a total. There it only
  /// gives the proportions in which a callee's cost is shared among its callers.
  std::vector<std::size_t> relative_metrics;
};

inline std::int64_t cost_in(const RecordedGraph::Costs& costs, std::size_t metric) {
  return metric < costs.size() ? costs[metric] : 0;
}

/// Adds samples with stacks that could have produced `graph`, for each metric of `context.out`,
/// which must have no samples yet.
///
/// Every self cost is exact, and so is the total of every function that is on no cycle. The total
/// of a function on a cycle matches the graph to within a small fraction of the profile's total,
/// unless a warning says that the cycles are too large for that.
///
/// The stacks themselves are a guess. If `a` calls `f` for 30 and `b` calls `f` for 10, and `f`
/// calls `g` for 20, then `a;f;g` gets 15 and `b;f;g` gets 5. Shares that would be too small to see
/// are not split in this way, so that the number of stacks does not grow exponentially.
void estimate_stacks(const RecordedGraph& graph, ReadContext& context);

}  // namespace emberline
