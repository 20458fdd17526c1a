#include "core/readers/graph/cycle_totals.h"

#include <algorithm>
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "core/base/error.h"

namespace emberline {
namespace {

using Call = RecordedGraph::Call;

/// A total is left alone if it is off by at most 1/kTolerance of the profile's total.
constexpr std::int64_t kTolerance = 2000;
/// This many of the heaviest stacks are always searched for a place to insert a function. After
/// them, the search stops as soon as it has found enough cost.
constexpr std::size_t kCarefulSearch = 5000;
/// Fetching a stack from memory takes as long as looking at this many frames.
constexpr std::size_t kFramesOfAStack = 16;

/// Identifies functions by `FunctionId`, as the functions table does, and not by the graph's
/// numbers. So callgrind's `f` and `f'2`, two levels of one recursion, are one function.
class Corrector {
 public:
  Corrector(std::vector<WeighedStack>& stacks, const RecordedGraph& graph, const Flows& flows,
            std::size_t metric, ReadContext& context, Holdings& held)
      : stacks_(stacks), context_(context), held_(held) {
    const Symbols& symbols = context.out.symbols().symbols();
    for (const Location& location : symbols.locations) {
      function_at_.add(symbols.frames[location.frames.front()].function);
    }
    find_members(graph, flows, metric);
    std::ranges::stable_sort(stacks_, std::greater{}, &WeighedStack::amount);
    for (std::size_t s = 0; s < stacks_.size(); ++s) {
      add_to_totals(s);
      slack_ += stacks_[s].amount;
    }
    slack_ /= kTolerance;
  }

  bool run(std::size_t allowance) {
    std::vector<Member*> order;
    order.reserve(members_.size());
    for (Member& member : members_) order.push_back(&member);
    // Handle the largest totals first. Those tend to be the callers, which must be in the stacks
    // before their callees can be inserted below them.
    std::ranges::stable_sort(order, std::greater{}, &Member::wanted);
    for (Member* member : order) {
      if (member->total - member->wanted <= slack_) continue;
      if (looked_at_ > allowance) return false;
      remove_from_stacks(*member);
    }
    for (Member* member : order) {
      if (member->wanted - member->total <= slack_) continue;
      if (looked_at_ > allowance) return false;
      add_to_stacks(*member);
    }
    return true;
  }

 private:
  /// A function on a cycle.
  struct Member {
    FunctionId id{};
    std::size_t group = 0;
    /// The total in the graph, and the total in the stacks before any correction.
    std::int64_t wanted = 0;
    std::int64_t total = 0;
    /// The location of this function's heaviest call within its group, used when it is inserted.
    LocationId site{};
    std::int64_t site_cost = 0;
    /// For each caller within the group, the location of its call to this function.
    boost::unordered_flat_map<FunctionId, LocationId> callers;
    /// The last stack that was added to `total`, so that recursion counts once per stack.
    std::size_t counted_in = SIZE_MAX;
  };
  /// How plausible it is to insert a function below a frame, best first: the frame calls the
  /// function and is followed by a gap (see `has_gap`); it calls the function; or it is merely in
  /// the same group.
  enum class Fit { closes_gap, under_caller, in_cycle };

  Member* member_at(LocationId location) {
    const std::uint32_t number = member_numbers_[function_at_[location]];
    return number == 0 ? nullptr : &members_[number - 1];
  }

  void find_members(const RecordedGraph& graph, const Flows& flows, std::size_t metric) {
    member_numbers_.resize(context_.out.symbols().symbols().functions.size());
    std::vector<LocationId> places(graph.function_count);
    std::vector<std::int64_t> totals(graph.function_count);
    const auto add = [&](std::uint32_t function, LocationId place,
                         const RecordedGraph::Costs& costs) {
      places[function] = place;
      totals[function] = saturating_add(totals[function], cost_in(costs, metric));
    };
    for (const RecordedGraph::Self& self : graph.selves)
      add(self.function, self.location, self.costs);
    for (const Call& call : graph.calls) {
      if (call.caller != call.callee) add(call.caller, call.site, call.costs);
    }
    for (const auto& [function, costs] : graph.totals) totals[function] = cost_in(costs, metric);

    for (const Call& call : graph.calls) {
      const FunctionId caller = function_at_[call.site];
      edges_.emplace(caller, function_at_[places[call.callee]]);
      const std::size_t group = flows.functions[call.caller].cycle;
      if (group == 0 || group != flows.functions[call.callee].cycle) continue;
      Member& from = add_member(caller, group);
      if (cost_in(call.costs, metric) >= from.site_cost) {
        from.site = call.site;
        from.site_cost = cost_in(call.costs, metric);
      }
      add_member(function_at_[places[call.callee]], group).callers.try_emplace(caller, call.site);
    }
    for (std::uint32_t f = 0; f < graph.function_count; ++f) {
      if (Member* member = member_at(places[f]))
        member->wanted = saturating_add(member->wanted, totals[f]);
    }
  }

  Member& add_member(FunctionId id, std::size_t group) {
    if (member_numbers_[id] == 0) {
      held_.keep(members_, {id, group});
      member_numbers_[id] = static_cast<std::uint32_t>(members_.size());
    }
    return members_[member_numbers_[id] - 1];
  }

  void add_to_totals(std::size_t s) {
    for (const LocationId frame : stacks_[s].frames) {
      Member* member = member_at(frame);
      if (member != nullptr && std::exchange(member->counted_in, s) != s)
        member->total += stacks_[s].amount;
    }
  }

  /// Returns the frames of stack `s` for editing, and subtracts its cost from `amount`. If the
  /// stack costs more than `amount`, the excess first moves to a copy at the end of `stacks_`.
  std::vector<LocationId>& split_off(std::size_t s, std::int64_t& amount) {
    if (stacks_[s].amount > amount) {
      held_.add(bytes_of(stacks_[s].frames));
      held_.keep(stacks_, {stacks_[s].frames, stacks_[s].amount - amount});
      stacks_[s].amount = amount;
    }
    amount -= stacks_[s].amount;
    return stacks_[s].frames;
  }

  /// Lowers a function's total by removing its frames from stacks in which it is not the leaf.
  void remove_from_stacks(const Member& member) {
    throw_if_stopped(context_.stop);
    const auto is_member = [&](LocationId frame) { return function_at_[frame] == member.id; };
    std::int64_t excess = member.total - member.wanted;
    for (std::size_t s = 0; s < stacks_.size() && excess > 0; ++s) {
      const std::vector<LocationId>& frames = stacks_[s].frames;
      looked_at_ += frames.size() + kFramesOfAStack;
      if (!is_member(frames.back()) && std::ranges::any_of(frames, is_member))
        std::erase_if(split_off(s, excess), is_member);
    }
  }

  /// Whether there is a gap after `frames[at]`: the graph has no call from its function to the
  /// function of the next frame.
  bool has_gap(const std::vector<LocationId>& frames, std::size_t at) const {
    return at + 1 < frames.size() &&
           !edges_.contains({function_at_[frames[at]], function_at_[frames[at + 1]]});
  }

  /// Raises a function's total by inserting it into stacks that lack it, at the best fits first.
  void add_to_stacks(const Member& member) {
    throw_if_stopped(context_.stop);
    Column<FunctionId, bool> is_caller(member_numbers_.size());
    for (const auto& [caller, site] : member.callers) is_caller[caller] = true;
    // A candidate is a stack's index, and the index of the frame that would become the caller.
    std::map<Fit, std::vector<std::pair<std::size_t, std::size_t>>> candidates;
    std::int64_t shortfall = member.wanted - member.total;
    std::int64_t found = 0;
    for (std::size_t s = 0; s < stacks_.size() && (s < kCarefulSearch || found < shortfall); ++s) {
      const std::vector<LocationId>& frames = stacks_[s].frames;
      looked_at_ += frames.size() + kFramesOfAStack;
      if (std::ranges::any_of(frames,
                              [&](LocationId frame) { return function_at_[frame] == member.id; }))
        continue;
      std::optional<std::pair<Fit, std::size_t>> best;
      for (std::size_t at = 0; at < frames.size(); ++at) {
        const Member* other = member_at(frames[at]);
        if (other == nullptr || other->group != member.group) continue;
        const Fit fit = !is_caller[other->id] ? Fit::in_cycle
                        : has_gap(frames, at) ? Fit::closes_gap
                                              : Fit::under_caller;
        if (!best || fit < best->first) best = {fit, at};
      }
      if (!best) continue;
      candidates[best->first].emplace_back(s, best->second);
      found += stacks_[s].amount;
    }
    for (const auto& [fit, places] : candidates) {
      for (const auto& [s, at] : places) {
        if (shortfall == 0) return;
        insert(member, split_off(s, shortfall), at);
      }
    }
  }

  /// Inserts the function `f` below the frame `u`, which is `frames[at]`. If `u v` is a gap, it
  /// becomes `u f v`. Otherwise it becomes `u f u v`, which keeps the real call from `u` to `v` and
  /// may leave a gap after `f` for one of its callees to fill.
  void insert(const Member& member, std::vector<LocationId>& frames, std::size_t at) {
    const auto caller = member.callers.find(function_at_[frames[at]]);
    const LocationId site = caller == member.callers.end() ? frames[at] : caller->second;
    const auto place = frames.begin() + static_cast<std::ptrdiff_t>(at);
    held_.add(2 * sizeof(LocationId));
    if (has_gap(frames, at)) {
      *place = site;
      frames.insert(place + 1, member.site);
    } else {
      frames.insert(place, {site, member.site});
    }
  }

  std::vector<WeighedStack>& stacks_;
  ReadContext& context_;
  Holdings& held_;
  Column<LocationId, FunctionId> function_at_;
  /// Each function's index in `members_` plus 1, or 0 if it is on no cycle.
  Column<FunctionId, std::uint32_t> member_numbers_;
  std::vector<Member> members_;
  /// Every (caller, callee) pair of the graph.
  boost::unordered_flat_set<std::pair<FunctionId, FunctionId>> edges_;
  std::int64_t slack_ = 0;
  std::size_t looked_at_ = 0;
};

}  // namespace

bool correct_cycle_totals(std::vector<WeighedStack>& stacks, const RecordedGraph& graph,
                          const Flows& flows, std::size_t metric, std::size_t allowance,
                          ReadContext& context, Holdings& held) {
  return Corrector(stacks, graph, flows, metric, context, held).run(allowance);
}

}  // namespace emberline
