#include "core/readers/graph/call_graph.h"

#include <algorithm>
#include <optional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/error.h"
#include "core/readers/common/samples.h"
#include "core/readers/graph/cycle_totals.h"

// Stacks are estimated for each metric in three steps:
//
//   1. flows.cc removes the graph's cycles, and makes each function's costs in and out balance.
//   2. This file walks that graph from the roots, and splits each function's cost among stacks.
//   3. cycle_totals.cc corrects the totals that removing the cycles changed.
namespace emberline {
namespace {

/// How many proportional shares may be made, over all metrics. This limits the number of stacks.
constexpr std::size_t kMostShares = 400'000;

/// The part of a function's total cost that reached it through one chain of callers.
struct Path {
  StackId callers{};
  std::int64_t amount = 0;
};

/// Visits functions, callers first, and distributes the cost of the paths into each function among
/// its outlets. Every path is used up and every outlet is filled exactly, so no cost is lost to
/// rounding.
class StackEstimator {
 public:
  StackEstimator(Flows& flows, ReadContext& context, Holdings& held)
      : flows_(flows),
        context_(context),
        held_(held),
        shares_left_(kMostShares / context.out.metrics().size()),
        paths_(flows_.functions.size()) {
    double sum = 0;
    for (const Flows::Function& function : flows_.functions) {
      for (const Flows::Outlet& outlet : function.outlets)
        sum += static_cast<double>(outlet.amount);
    }
    const double smallest = 4 * sum / static_cast<double>(shares_left_);
    smallest_share_ = static_cast<std::int64_t>(std::clamp(smallest, 1.0, 1e18));
  }

  /// Returns the finished stacks, each of which ends in a self cost.
  std::vector<Path> run() {
    for (const std::uint32_t id : flows_.order) {
      throw_if_stopped(context_.stop);
      Flows::Function& function = flows_.functions[id];
      if (function.as_root > 0) held_.keep(paths_[id], {StackId::empty, function.as_root});

      std::vector<Path> paths = std::move(paths_[id]);
      held_.release(bytes_of(paths));
      distribute(paths, function.outlets);
    }
    return std::move(finished_);
  }

  /// Its locations are those of the profile.
  const StackBuilder& stacks() const { return stacks_; }

 private:
  /// Splits each path among the outlets in proportion to what they still lack, largest first.
  void distribute(std::vector<Path>& paths, std::vector<Flows::Outlet>& outlets) {
    std::ranges::stable_sort(paths, std::greater{}, &Path::amount);
    std::ranges::stable_sort(outlets, std::greater{}, &Flows::Outlet::amount);
    std::int64_t left = 0;
    for (const Path& path : paths) left += path.amount;
    std::vector<std::int64_t> shares;
    std::size_t first = 0;
    for (const Path& path : paths) {
      shares.clear();
      std::int64_t rest = path.amount;
      std::int64_t room = std::exchange(left, left - path.amount);
      for (std::size_t i = first; i < outlets.size() && room > 0 && shares_left_ > 0; ++i) {
        const std::int64_t share = share_of(rest, outlets[i].amount, room);
        if (share < smallest_share_) break;
        --shares_left_;
        rest -= shares.emplace_back(share);
        room -= outlets[i].amount;
      }
      for (std::size_t i = 0; i < shares.size(); ++i) send(path, outlets[first + i], shares[i]);
      // The rest is too small to split in proportion, so it fills the smallest outlets in turn.
      while (rest > 0) {
        const std::int64_t part = std::min(rest, outlets.back().amount);
        if (part > 0) send(path, outlets.back(), part);
        rest -= part;
        if (outlets.back().amount == 0) outlets.pop_back();
      }
      while (first < outlets.size() && outlets[first].amount == 0) ++first;
    }
  }

  /// Moves `amount` from `path` into `outlet`. Self cost finishes a stack; a call makes a new path
  /// into the callee.
  void send(const Path& path, Flows::Outlet& outlet, std::int64_t amount) {
    outlet.amount -= amount;
    StackId stack = held_.push(stacks_, path.callers, index_of(outlet.location));
    if (outlet.to == Flows::kSelf) {
      held_.keep(finished_, {stack, amount});
      return;
    }
    std::uint32_t callee = outlet.to;
    while (outlet.via_cycle && flows_.functions[callee].toward_head != nullptr) {
      const RecordedGraph::Call& call = *flows_.functions[callee].toward_head;
      stack = held_.push(stacks_, stack, index_of(call.site));
      callee = call.callee;
    }
    held_.keep(paths_[callee], {stack, amount});
  }

  Flows& flows_;
  ReadContext& context_;
  Holdings& held_;
  /// The chains of callers. They are kept out of the profile, because `correct_cycle_totals` may
  /// still change the finished stacks.
  StackBuilder stacks_;
  std::vector<Path> finished_;
  std::size_t shares_left_;
  std::int64_t smallest_share_ = 1;
  /// For each function that has not been visited yet, the paths that lead into it.
  std::vector<std::vector<Path>> paths_;
};

/// Lists the frames of each stack, so that they can be edited. Returns nothing if there are more
/// than `most` in all.
std::optional<std::vector<WeighedStack>> spelled_out(const std::vector<Path>& paths,
                                                     const StackBuilder& stacks, std::size_t most,
                                                     Holdings& held) {
  Column<StackId, std::uint32_t> depths(stacks.all().size());
  for (const StackId stack : ids(depths, 1)) depths[stack] = depths[stacks.caller(stack)] + 1;
  std::size_t count = 0;
  for (const Path& path : paths) count += depths[path.callers];
  if (count > most) return std::nullopt;
  held.add(count * sizeof(LocationId));
  std::vector<WeighedStack> spelled;
  for (const auto& [top, amount] : paths) {
    std::vector<LocationId>& frames =
        held.keep(spelled, {std::vector<LocationId>(depths[top]), amount}).frames;
    for (StackId stack = top; stack != StackId::empty; stack = stacks.caller(stack))
      frames[depths[stack] - 1] = stacks.location(stack);
  }
  return spelled;
}

/// Returns the samples of one metric, with stacks of the profile.
std::vector<Path> estimate_metric(const RecordedGraph& graph, std::size_t metric,
                                  ReadContext& context) {
  // Correcting totals is quadratic at worst, so it gets an allowance of frames to look at.
  const std::size_t allowance = 100'000'000 + 1000 * graph.calls.size();
  constexpr std::size_t kLooksAtAFrame = 10;
  StackBuilder& out = context.out.stacks();
  Holdings held(context.out);
  Flows flows = flows_of(graph, metric);
  StackEstimator estimator(flows, context, held);
  std::vector<Path> paths = estimator.run();
  const bool has_cycles = std::ranges::count(graph.relative_metrics, metric) == 0 &&
                          std::ranges::any_of(flows.functions, &Flows::Function::cycle);
  auto edited = has_cycles
                    ? spelled_out(paths, estimator.stacks(), allowance / kLooksAtAFrame, held)
                    : std::nullopt;
  if (has_cycles &&
      !(edited && correct_cycle_totals(*edited, graph, flows, metric, allowance, context, held))) {
    context.warnings.note(
        "so many of its functions call one another in cycles that their totals are only "
        "estimates; self costs are exact");
  }
  if (edited) {
    paths.clear();
    for (const auto& [frames, amount] : *edited) paths.push_back({out.from_root(frames), amount});
    return paths;
  }
  const StackBuilder& stacks = estimator.stacks();
  Column<StackId, StackId> copies(stacks.all().size());
  for (const StackId stack : ids(copies, 1))
    copies[stack] = out.push(copies[stacks.caller(stack)], stacks.location(stack));
  for (Path& path : paths) path.callers = copies[path.callers];
  return paths;
}

}  // namespace

void estimate_stacks(const RecordedGraph& graph, ReadContext& context) {
  context.out.metadata().estimated_stacks = true;
  ProfileBuilder& out = context.out;
  const std::vector<std::int64_t> zeros(out.metrics().size());
  boost::unordered_flat_map<StackId, std::size_t> sample_indexes;
  for (std::size_t metric = 0; metric < zeros.size(); ++metric) {
    for (const auto& [stack, amount] : estimate_metric(graph, metric, context)) {
      const auto [entry, is_new] = sample_indexes.try_emplace(stack, sample_indexes.size());
      if (is_new) out.add_sample(stack, zeros);
      out.samples().values[metric][entry->second] += amount;
    }
  }
}

}  // namespace emberline
