#include "core/readers/graph/flows.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/samples.h"

namespace emberline {
namespace {

using Call = RecordedGraph::Call;
using Calls = std::vector<const Call*>;
using Functions = std::vector<std::uint32_t>;

/// Appends, in postorder, what can be reached from `start` through the calls that `follows`.
template <class Follows>
void postorder(std::uint32_t start, const std::vector<Calls>& links, std::uint32_t Call::* far_end,
               Follows follows, std::vector<bool>& seen, Functions& order) {
  if (seen[start]) return;
  seen[start] = true;
  std::vector<std::pair<std::uint32_t, std::size_t>> path{{start, 0}};
  while (!path.empty()) {
    auto& [function, next] = path.back();
    if (next == links[function].size()) {
      order.push_back(function);
      path.pop_back();
    } else if (const Call* call = links[function][next++]; follows(call) && !seen[call->*far_end]) {
      seen[call->*far_end] = true;
      path.emplace_back(call->*far_end, 0);
    }
  }
}

/// Works from the leaves up, one group of mutually recursive functions at a time. The calls into a
/// group say exactly what it cost. Inside it they count recursion many times over, so there they
/// serve only as proportions.
class FlowFinder {
 public:
  FlowFinder(const RecordedGraph& graph, std::size_t metric)
      : metric_(metric),
        relative_(std::ranges::count(graph.relative_metrics, metric) > 0),
        out_(graph.function_count),
        in_(graph.function_count),
        total_(graph.function_count),
        group_(graph.function_count),
        settled_(graph.function_count),
        seen_(graph.function_count) {
    flows_.functions.resize(graph.function_count);
    std::int64_t sum = 0;
    for (const RecordedGraph::Self& self : graph.selves) {
      const std::int64_t amount = cost(self.costs);
      // No sum that follows is larger than this one.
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
    for (; !groups.empty(); groups.pop_back()) settle(groups.back());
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

  /// Kosaraju's strongly connected components, callers first.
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

  void settle(const Functions& group) {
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
    // A sliver that no caller claims is rounding, not a call from the top.
    if (claimed > 0 && (relative_ || claimed >= total - total / 1000)) {
      amounts = apportion(total, amounts);
      claimed = total;
    }
    const auto heaviest = std::ranges::max_element(amounts);
    const std::uint32_t head = heaviest != amounts.end() && *heaviest >= total - claimed
                                   ? entries[heaviest - amounts.begin()]->callee
                                   : outermost(group);
    flows_.functions[head].as_root = total - claimed;

    for (std::size_t i = 0; i < entries.size(); ++i) entering_[entries[i]] = amounts[i];
    const std::size_t first = flows_.order.size();
    postorder(
        head, out_, &Call::callee, [&](const Call* call) { return is_inner(call); }, seen_,
        flows_.order);
    for (std::size_t i = first; i < flows_.order.size(); ++i) share_out(flows_.order[i], head);
    find_ways_to(head);
    if (group.size() == 1) return;
    for (const std::uint32_t f : group) flows_.functions[f].cycle = group_[f];
  }

  /// The function whose cost its callers explain least.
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

  /// Gives a function's cost to its callers: first to those outside its group, then to those
  /// inside that are not also its callees.
  void share_out(std::uint32_t function, std::uint32_t head) {
    settled_[function] = true;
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
      } else if (!settled_[call->caller]) {
        inner.push_back(call);
        weights.push_back(cost(call->costs));
      }
    }
    const std::vector<std::int64_t> parts = apportion(left, weights);
    for (std::size_t i = 0; i < inner.size(); ++i) {
      add_outlet(inner[i]->caller, {parts[i], inner[i]->site, function});
    }
  }

  void find_ways_to(std::uint32_t head) {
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
  std::vector<Calls> out_;
  std::vector<Calls> in_;
  /// The sum of a function's outlets so far.
  std::vector<std::int64_t> total_;
  std::vector<std::size_t> group_;
  std::vector<bool> settled_;
  std::vector<bool> seen_;
  boost::unordered_flat_map<const Call*, std::int64_t> entering_;
  Flows flows_;
};

}  // namespace

Flows flows_of(const RecordedGraph& graph, std::size_t metric) {
  return FlowFinder(graph, metric).find();
}

}  // namespace emberline
