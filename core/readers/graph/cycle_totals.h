#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/common/samples.h"
#include "core/readers/graph/flows.h"

namespace emberline {

/// An estimated stack and its cost in one metric.
struct WeighedStack {
  /// The root comes first.
  std::vector<LocationId> frames;
  std::int64_t amount = 0;
};

/// Edits `stacks` so that each function on a cycle has the total that `graph` records for it.
///
/// Cutting a cycle changes the totals of its functions. Many of them are not really recursive: they
/// only call, and are called by, a common function such as Python's `exec`. This removes such a
/// function from some stacks, or inserts it into some, and splits a stack where only part of its
/// cost is needed. No self cost changes, nor does the total of any other function.
///
/// It gives up, and returns false, once it has looked at `allowance` frames. The largest totals
/// come first.
bool correct_cycle_totals(std::vector<WeighedStack>& stacks, const RecordedGraph& graph,
                          const Flows& flows, std::size_t metric, std::size_t allowance,
                          ReadContext& context, Holdings& held);

}  // namespace emberline
