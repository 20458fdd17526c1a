#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/common/samples.h"
#include "core/readers/graph/flows.h"

namespace emberline {

struct WeighedStack {
  /// Root first.
  std::vector<LocationId> frames;
  std::int64_t amount = 0;
};

/// Cutting a cycle open misplaces the totals of its functions, and many of those are not recursive
/// at all: they only call something that also calls them, such as Python's `exec`. This takes such
/// a function out of some stacks, or puts it into some, until its total is what the file says.
/// No leaf changes, nor the total of any other function.
void correct_cycle_totals(std::vector<WeighedStack>& stacks, const RecordedGraph& graph,
                          const Flows& flows, std::size_t metric, ReadContext& context,
                          Holdings& held);

}  // namespace emberline
