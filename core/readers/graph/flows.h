#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/graph/call_graph.h"

namespace emberline {

/// One metric of a call graph, made acyclic and balanced: the cost that enters a function, from its
/// callers or as a root, equals the cost that leaves it, as self cost or through calls.
///
/// Functions that call one another form a group. One of them, the head, is treated as the group's
/// entry, and the calls that lead back towards it are cut.
struct Flows {
  static constexpr std::uint32_t kSelf = UINT32_MAX;

  /// One way in which cost leaves a function: as the self cost of a location, or through a call.
  struct Outlet {
    std::int64_t amount = 0;
    LocationId location{};
    /// The callee, or `kSelf`.
    std::uint32_t to = kSelf;
    /// Set where a call enters a group below its head, and costs more than the callee can take once
    /// the cycle is cut. This excess follows `toward_head` from the callee to the head.
    bool via_cycle = false;
  };
  struct Function {
    std::vector<Outlet> outlets;
    /// The part of the function's cost that no caller accounts for.
    std::int64_t as_root = 0;
    /// In a group, the first call on a shortest path to the head. Null for the head itself.
    const RecordedGraph::Call* toward_head = nullptr;
    /// The number of the function's group, or 0 if it is on no cycle with another function.
    std::size_t cycle = 0;
  };

  /// Indexed by the graph's function numbers.
  std::vector<Function> functions;
  /// All functions, with callers before callees.
  std::vector<std::uint32_t> order;
};

/// Calls from a function to itself are ignored. The result points into `graph`.
Flows flows_of(const RecordedGraph& graph, std::size_t metric);

}  // namespace emberline
