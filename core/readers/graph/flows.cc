#include "core/readers/graph/flows.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/samples.h"

namespace emberline {
namespace {

using Call = RecordedGraph::Call;
using Calls = std::vector<const Call*>;
using Functions = std::vector<std::uint32_t>;

/// Appends to `order`, in postorder, the unseen functions that can be reached from `start` through
/// calls that `follows` accepts. `links` and `far_end` set the direction: outgoing calls with
/// `&Call::callee`, or incoming calls with `&Call::caller`. Returns the length of the longest path
/// that it took.
template <class Follows>
std::size_t postorder(std::uint32_t start, const std::vector<Calls>& links,
                      std::uint32_t Call::* far_end, Follows follows, std::vector<bool>& seen,
                      Functions& order) {
  if (seen[start]) return 0;
  seen[start] = true;
  std::size_t longest = 1;
  std::vector<std::pair<std::uint32_t, std::size_t>> path{{start, 0}};
  while (!path.empty()) {
    auto& [function, next] = path.back();
    if (next == links[function].size()) {
      order.push_back(function);
      path.pop_back();
    } else if (const Call* call = links[function][next++]; follows(call) && !seen[call->*far_end]) {
      seen[call->*far_end] = true;
      path.emplace_back(call->*far_end, 0);
      longest = std::max(longest, path.size());
    }
  }
  return longest;
}

/// Computes `Flows` from the leaves up, one group at a time. A function on no cycle is a group of
/// one. The calls into a group give its cost exactly. The calls within a group count recursive work
/// many times over, so their costs serve only as proportions.
class FlowFinder {
 public:
  FlowFinder(const RecordedGraph& graph, std::size_t metric)
      : metric_(metric),
        relative_(std::ranges::count(graph.relative_metrics, metric) > 0),
        out_(graph.function_count),
        in_(graph.function_count),
        total_(graph.function_count),
        group_(graph.function_count),
        shared_out_(graph.function_count),
        seen_(graph.function_count) {
    flows_.functions.resize(graph.function_count);
    std::int64_t sum = 0;
    for (const RecordedGraph::Self& self : graph.selves) {
      const std::int64_t amount = cost(self.costs);
      // Every later sum of outlets is at most this sum, so only this one needs a check.
      sum = checked_add(sum, amount);
      add_outlet(self.function, {amount, self.location});
    }
    for (const Call& call : graph.calls) {
      if (call.caller == call.callee || cost(call.costs) == 0) continue;
      out_[call.caller].push_back(&call);
      in_[call.callee].push_back(&call);
    }
    for (Calls& calls : out_) {
      std::ranges::stable_sort(calls, std::greater{},
                               [&](const Call* c) { return cost(c->costs); });
    }
  }

  Flows find() && {
    std::vector<Functions> groups = find_groups();
    for (; !groups.empty(); groups.pop_back()) balance_group(groups.back());
    std::ranges::reverse(flows_.order);
    return std::move(flows_);
  }

 private:
  std::int64_t cost(const std::vector<std::int64_t>& costs) const {
    return cost_in(costs, metric_);
  }
  bool is_inner(const Call* call) const { return group_[call->caller] == group_[call->callee]; }

  void add_outlet(std::uint32_t function, const Flows::Outlet& outlet) {
    if (outlet.amount == 0) return;
    flows_.functions[function].outlets.push_back(outlet);
    total_[function] += outlet.amount;
  }

  /// Finds the groups (strongly connected components) by Kosaraju's algorithm, callers first.
  std::vector<Functions> find_groups() {
    const auto any = [](const Call*) { return true; };
    Functions finished;
    std::vector<bool> seen(out_.size());
    for (std::uint32_t f = 0; f < out_.size(); ++f) {
      postorder(f, out_, &Call::callee, any, seen, finished);
    }
    std::vector<Functions> groups;
    seen.assign(seen.size(), false);
    for (; !finished.empty(); finished.pop_back()) {
      if (seen[finished.back()]) continue;
      postorder(finished.back(), in_, &Call::caller, any, seen, groups.emplace_back());
      for (const std::uint32_t f : groups.back()) group_[f] = groups.size();
    }
    return groups;
  }

  /// Chooses the group's head, and passes the group's cost on to its callers as their outlets.
  /// Every group that this one calls must have been balanced already.
  void balance_group(const Functions& group) {
    std::int64_t total = 0;
    Calls entries;
    for (const std::uint32_t f : group) {
      total += total_[f];
      std::ranges::copy_if(in_[f], std::back_inserter(entries),
                           [&](const Call* call) { return !is_inner(call); });
    }
    std::vector<std::int64_t> amounts;
    std::int64_t claimed = 0;
    for (const Call* call : entries) {
      claimed = saturating_add(claimed, amounts.emplace_back(cost(call->costs)));
    }
    // If the callers claim more than the total, or all but 0.1% of it, scale their calls to fit. So
    // small a remainder comes from rounding, and must not make the function a root.
    if (claimed > 0 && (relative_ || claimed >= total - total / 1000)) {
      amounts = apportion(total, amounts);
      claimed = total;
    }
    // The head is where most cost enters: through the heaviest call, or from no caller at all.
    const auto heaviest = std::ranges::max_element(amounts);
    const std::uint32_t head = heaviest != amounts.end() && *heaviest >= total - claimed
                                   ? entries[heaviest - amounts.begin()]->callee
                                   : outermost(group);
    flows_.functions[head].as_root = total - claimed;

    for (std::size_t i = 0; i < entries.size(); ++i) entering_[entries[i]] = amounts[i];
    const std::size_t first = flows_.order.size();
    add_to_order(head);
    for (std::size_t i = first; i < flows_.order.size(); ++i)
      share_among_callers(flows_.order[i], head);
    find_paths_to(head);
    if (group.size() == 1) return;
    for (const std::uint32_t f : group) flows_.functions[f].cycle = group_[f];
  }

  /// Appends the functions of the head's group to the order, each before one of its callers. Going
  /// depth first keeps the most calls. In a large, dense group that would make stacks of thousands
  /// of frames, so the order is then breadth first.
  void add_to_order(std::uint32_t head) {
    constexpr std::size_t kDeepestPath = 256;
    Functions& order = flows_.order;
    const std::size_t first = order.size();
    const auto follows = [&](const Call* call) { return is_inner(call); };
    if (postorder(head, out_, &Call::callee, follows, seen_, order) <= kDeepestPath) return;
    for (; order.size() > first; order.pop_back()) seen_[order.back()] = false;
    seen_[order.emplace_back(head)] = true;
    for (std::size_t next = first; next < order.size(); ++next) {
      for (const Call* call : out_[order[next]]) {
        if (is_inner(call) && !seen_[call->callee]) seen_[order.emplace_back(call->callee)] = true;
      }
    }
    std::reverse(order.begin() + static_cast<std::ptrdiff_t>(first), order.end());
  }

  /// Returns the function of `group` with the most cost that its callers do not account for.
  std::uint32_t outermost(const Functions& group) const {
    return std::ranges::max(group, {}, [&](std::uint32_t f) {
      auto excess = static_cast<double>(total_[f]);
      for (const Call* call : out_[f]) {
        if (is_inner(call)) excess += static_cast<double>(cost(call->costs));
      }
      for (const Call* call : in_[f]) excess -= static_cast<double>(cost(call->costs));
      return excess;
    });
  }

  /// Gives a function's total to its callers as outlets. Callers outside the group get their
  /// recorded amounts. What is left is split among the callers inside the group that have not had
  /// their own turn; leaving out the others is what cuts the cycles.
  void share_among_callers(std::uint32_t function, std::uint32_t head) {
    shared_out_[function] = true;
    std::int64_t left = total_[function];
    Calls inner;
    std::vector<std::int64_t> weights;
    for (const Call* call : in_[function]) {
      if (!is_inner(call)) {
        const std::int64_t amount = entering_.at(call);
        const std::int64_t direct = function == head ? amount : std::min(amount, left);
        left -= direct;
        add_outlet(call->caller, {direct, call->site, function});
        add_outlet(call->caller, {amount - direct, call->site, function, true});
      } else if (!shared_out_[call->caller]) {
        inner.push_back(call);
        weights.push_back(cost(call->costs));
      }
    }
    const std::vector<std::int64_t> parts = apportion(left, weights);
    for (std::size_t i = 0; i < inner.size(); ++i) {
      add_outlet(inner[i]->caller, {parts[i], inner[i]->site, function});
    }
  }

  /// Sets `toward_head` throughout the group, by a breadth-first search back from `head`.
  void find_paths_to(std::uint32_t head) {
    Functions queue{head};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const Call* call : in_[queue[next]]) {
        const Call*& way = flows_.functions[call->caller].toward_head;
        if (!is_inner(call) || call->caller == head || way != nullptr) continue;
        way = call;
        queue.push_back(call->caller);
      }
    }
  }

  std::size_t metric_;
  bool relative_;
  /// Each function's outgoing calls, heaviest first, and its incoming calls.
  std::vector<Calls> out_;
  std::vector<Calls> in_;
  /// The sum of each function's outlets so far.
  std::vector<std::int64_t> total_;
  std::vector<std::size_t> group_;
  std::vector<bool> shared_out_;
  std::vector<bool> seen_;
  /// The adjusted cost of each call from one group into another.
  boost::unordered_flat_map<const Call*, std::int64_t> entering_;
  Flows flows_;
};

}  // namespace

Flows flows_of(const RecordedGraph& graph, std::size_t metric) {
  return FlowFinder(graph, metric).find();
}

}  // namespace emberline
