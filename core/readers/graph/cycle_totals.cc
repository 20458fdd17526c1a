#include "core/readers/graph/cycle_totals.h"

#include <algorithm>
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "core/base/error.h"

namespace emberline {
namespace {

using Call = RecordedGraph::Call;

/// A total that is off by less than this part of the whole is left as it is.
constexpr std::int64_t kTolerance = 2000;
/// How many of the heaviest stacks are searched for the best fit, before any fit will do.
constexpr std::size_t kCarefulSearch = 5000;

/// Works on functions as tables show them, so the levels of a recursion are one.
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
      index(s);
      slack_ += stacks_[s].amount;
    }
    slack_ /= kTolerance;
  }

  void run() {
    std::vector<Member*> order;
    order.reserve(members_.size());
    for (Member& member : members_) order.push_back(&member);
    // Callers cost more than their callees, and must be in place first.
    std::ranges::stable_sort(order, std::greater{}, &Member::wanted);
    for (Member* member : order) {
      if (member->total - member->wanted > slack_) take_out(*member);
    }
    for (Member* member : order) {
      if (member->wanted - member->total > slack_) put_in(*member);
    }
  }

 private:
  /// A function on a cycle.
  struct Member {
    FunctionId id{};
    std::size_t group = 0;
    std::int64_t wanted = 0;
    std::int64_t total = 0;
    /// The frame of its heaviest call within the cycle.
    LocationId site{};
    std::int64_t site_cost = 0;
    /// The frame of each caller within the cycle.
    boost::unordered_flat_map<FunctionId, LocationId> callers;
    std::size_t counted_in = SIZE_MAX;
  };
  /// Where a missing function best goes, the likeliest first.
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

  void index(std::size_t s) {
    for (const LocationId frame : stacks_[s].frames) {
      Member* member = member_at(frame);
      if (member != nullptr && std::exchange(member->counted_in, s) != s)
        member->total += stacks_[s].amount;
    }
  }

  /// The part of stack `s` that is worth at most `amount`, split off if need be.
  std::vector<LocationId>& take(std::size_t s, std::int64_t& amount) {
    if (stacks_[s].amount > amount) {
      held_.add(bytes_of(stacks_[s].frames));
      held_.keep(stacks_, {stacks_[s].frames, stacks_[s].amount - amount});
      stacks_[s].amount = amount;
    }
    amount -= stacks_[s].amount;
    return stacks_[s].frames;
  }

  void take_out(const Member& member) {
    throw_if_stopped(context_.stop);
    const auto is_it = [&](LocationId frame) { return function_at_[frame] == member.id; };
    std::int64_t excess = member.total - member.wanted;
    for (std::size_t s = 0; s < stacks_.size() && excess > 0; ++s) {
      const std::vector<LocationId>& frames = stacks_[s].frames;
      if (!is_it(frames.back()) && std::ranges::any_of(frames, is_it))
        std::erase_if(take(s, excess), is_it);
    }
  }

  /// Whether a frame is followed by one that its function never calls.
  bool has_gap(const std::vector<LocationId>& frames, std::size_t at) const {
    return at + 1 < frames.size() &&
           !edges_.contains({function_at_[frames[at]], function_at_[frames[at + 1]]});
  }

  void put_in(const Member& member) {
    throw_if_stopped(context_.stop);
    Column<FunctionId, bool> is_caller(member_numbers_.size());
    for (const auto& [caller, site] : member.callers) is_caller[caller] = true;
    // Each candidate is a stack, and the frame under which the function would go.
    std::map<Fit, std::vector<std::pair<std::size_t, std::size_t>>> candidates;
    std::int64_t lack = member.wanted - member.total;
    std::int64_t found = 0;
    for (std::size_t s = 0; s < stacks_.size() && (s < kCarefulSearch || found < lack); ++s) {
      const std::vector<LocationId>& frames = stacks_[s].frames;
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
        if (lack == 0) return;
        insert(member, take(s, lack), at);
      }
    }
  }

  /// `u v` becomes `u f u v`, which leaves a gap after `f` for its callees to close; where `u v` is
  /// such a gap, it becomes `u f v`.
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
  /// From 1; 0 for a function that is on no cycle.
  Column<FunctionId, std::uint32_t> member_numbers_;
  std::vector<Member> members_;
  boost::unordered_flat_set<std::pair<FunctionId, FunctionId>> edges_;
  std::int64_t slack_ = 0;
};

}  // namespace

void correct_cycle_totals(std::vector<WeighedStack>& stacks, const RecordedGraph& graph,
                          const Flows& flows, std::size_t metric, ReadContext& context,
                          Holdings& held) {
  Corrector(stacks, graph, flows, metric, context, held).run();
}

}  // namespace emberline
