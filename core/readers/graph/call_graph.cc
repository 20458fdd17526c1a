#include "core/readers/graph/call_graph.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/error.h"
#include "core/readers/common/samples.h"
#include "core/readers/graph/cycle_totals.h"

namespace emberline {
namespace {

/// About how many proportional shares a profile may have, over all its metrics.
constexpr std::size_t kShares = 400'000;

/// A part of a function's cost, and the callers through which it came.
struct Path {
  StackId callers{};
  std::int64_t amount = 0;
};

/// Pours each function's paths into its outlets, so that both sums are kept exactly.
class Estimate {
 public:
  Estimate(Flows& flows, ReadContext& context, Holdings& held)
      : flows_(flows),
        context_(context),
        held_(held),
        shares_left_(kShares / context.out.metrics().size()),
        paths_(flows_.functions.size()) {
    double sum = 0;
    for (const Flows::Function& function : flows_.functions) {
      for (const Flows::Outlet& outlet : function.outlets)
        sum += static_cast<double>(outlet.amount);
    }
    const double smallest = 4 * sum / static_cast<double>(shares_left_);
    smallest_share_ = static_cast<std::int64_t>(std::clamp(smallest, 1.0, 1e18));
  }

  std::vector<WeighedStack> run() {
    for (const std::uint32_t id : flows_.order) {
      throw_if_stopped(context_.stop);
      Flows::Function& function = flows_.functions[id];
      if (function.as_root > 0) held_.keep(paths_[id], {StackId::empty, function.as_root});

      std::vector<Path> paths = std::move(paths_[id]);
      held_.release(bytes_of(paths));
      pour(paths, function.outlets);
    }
    return std::move(finished_);
  }

 private:
  void pour(std::vector<Path>& paths, std::vector<Flows::Outlet>& outlets) {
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
      // What is too small to share fills the smallest outlets.
      while (rest > 0) {
        const std::int64_t part = std::min(rest, outlets.back().amount);
        if (part > 0) send(path, outlets.back(), part);
        rest -= part;
        if (outlets.back().amount == 0) outlets.pop_back();
      }
      while (first < outlets.size() && outlets[first].amount == 0) ++first;
    }
  }

  void send(const Path& path, Flows::Outlet& outlet, std::int64_t amount) {
    outlet.amount -= amount;
    StackId stack = held_.push(stacks_, path.callers, index_of(outlet.location));
    if (outlet.to == Flows::kSelf) {
      std::vector<LocationId>& frames = held_.keep(finished_, {.amount = amount}).frames;
      for (; stack != StackId::empty; stack = stacks_.caller(stack))
        held_.keep(frames, stacks_.location(stack));
      std::ranges::reverse(frames);
      return;
    }
    std::uint32_t callee = outlet.to;
    while (outlet.goes_round && flows_.functions[callee].toward_head != nullptr) {
      const RecordedGraph::Call& call = *flows_.functions[callee].toward_head;
      stack = held_.push(stacks_, stack, index_of(call.site));
      callee = call.callee;
    }
    held_.keep(paths_[callee], {stack, amount});
  }

  Flows& flows_;
  ReadContext& context_;
  Holdings& held_;
  StackBuilder stacks_;
  std::vector<WeighedStack> finished_;
  std::size_t shares_left_;
  std::int64_t smallest_share_ = 1;
  std::vector<std::vector<Path>> paths_;
};

}  // namespace

void estimate_stacks(const RecordedGraph& graph, ReadContext& context) {
  context.out.metadata().estimated_stacks = true;
  ProfileBuilder& out = context.out;
  const std::vector<std::int64_t> zeros(out.metrics().size());
  boost::unordered_flat_map<StackId, std::size_t> rows;
  for (std::size_t metric = 0; metric < zeros.size(); ++metric) {
    Holdings held(out);
    Flows flows = flows_of(graph, metric);
    std::vector<WeighedStack> stacks = Estimate(flows, context, held).run();
    if (std::ranges::count(graph.relative_metrics, metric) == 0) {
      correct_cycle_totals(stacks, graph, flows, metric, context, held);
    }
    for (const WeighedStack& weighed : stacks) {
      const StackId stack = out.stacks().from_root(weighed.frames);
      const auto [entry, is_new] = rows.try_emplace(stack, rows.size());
      if (is_new) out.add_sample(stack, zeros);
      out.samples().values[metric][entry->second] += weighed.amount;
    }
  }
}

}  // namespace emberline
