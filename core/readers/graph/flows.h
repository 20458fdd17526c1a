#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/graph/call_graph.h"

namespace emberline {

/// One metric of a call graph, made acyclic and consistent: what enters a function leaves it, as
/// self cost or through calls.
struct Flows {
  static constexpr std::uint32_t kSelf = UINT32_MAX;

  struct Outlet {
    std::int64_t amount = 0;
    LocationId location{};
    /// The callee, or `kSelf`.
    std::uint32_t to = kSelf;
    /// The cost passes through the callee and round its cycle, to the function that heads it.
    bool goes_round = false;
  };
  struct Function {
    std::vector<Outlet> outlets;
    /// What it has from no caller.
    std::int64_t as_root = 0;
    /// On a cycle, the next call on the way to its head; the head has none.
    const RecordedGraph::Call* toward_head = nullptr;
    /// The number of its group of functions that call one another; 0 if it is on no cycle.
    std::size_t cycle = 0;
  };

  std::vector<Function> functions;
  /// Callers before callees.
  std::vector<std::uint32_t> order;
};

Flows flows_of(const RecordedGraph& graph, std::size_t metric);

}  // namespace emberline
