#include "core/readers/graph/call_graph.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/error.h"
#include "core/readers/common/samples.h"
#include "core/readers/graph/flows.h"

namespace emberline {
namespace {

/// About how many proportional shares a profile may have, over all its metrics.
constexpr std::size_t kShares = 1'000'000;

/// A part of a function's cost, and the callers through which it came.
struct Path {
  StackId callers{};
  std::int64_t amount = 0;
};

using Rows = boost::unordered_flat_map<StackId, std::size_t>;

/// Pours each function's paths into its outlets, so that both sums are kept exactly.
class Estimate {
 public:
  Estimate(Flows flows, std::size_t metric, ReadContext& context, Rows& rows)
      : flows_(std::move(flows)),
        metric_(metric),
        context_(context),
        rows_(rows),
        held_(context.out),
        zeros_(context.out.metrics().size()),
        shares_left_(kShares / zeros_.size()),
        paths_(flows_.functions.size()) {
    double sum = 0;
    for (const Flows::Function& function : flows_.functions) {
      for (const Flows::Outlet& outlet : function.outlets)
        sum += static_cast<double>(outlet.amount);
    }
    const double smallest = 4 * sum / static_cast<double>(shares_left_);
    smallest_share_ = static_cast<std::int64_t>(std::clamp(smallest, 1.0, 1e18));
  }

  void run() {
    for (const std::uint32_t id : flows_.order) {
      throw_if_stopped(context_.stop);
      Flows::Function& function = flows_.functions[id];
      std::vector<Path> paths = std::move(paths_[id]);
      held_.release(bytes_of(paths));
      if (function.as_root > 0) paths.push_back({StackId::empty, function.as_root});
      pour(paths, function.outlets);
    }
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
    StackBuilder& stacks = context_.out.stacks();
    StackId stack = stacks.push(path.callers, outlet.location);
    if (outlet.to == Flows::kSelf) {
      const auto [entry, is_new] = rows_.try_emplace(stack, rows_.size());
      if (is_new) context_.out.add_sample(stack, zeros_);
      context_.out.samples().values[metric_][entry->second] += amount;
      return;
    }
    std::uint32_t callee = outlet.to;
    while (outlet.goes_round && flows_.functions[callee].toward_head != nullptr) {
      const CallGraph::Call& call = *flows_.functions[callee].toward_head;
      stack = stacks.push(stack, call.site);
      callee = call.callee;
    }
    held_.keep(paths_[callee], {stack, amount});
  }

  Flows flows_;
  std::size_t metric_;
  ReadContext& context_;
  Rows& rows_;
  Holdings held_;
  std::vector<std::int64_t> zeros_;
  std::size_t shares_left_;
  std::int64_t smallest_share_ = 1;
  std::vector<std::vector<Path>> paths_;
};

}  // namespace

void estimate_stacks(const CallGraph& graph, ReadContext& context) {
  context.out.metadata().estimated_stacks = true;
  Rows rows;
  for (std::size_t metric = 0; metric < context.out.metrics().size(); ++metric) {
    Estimate(flows_of(graph, metric), metric, context, rows).run();
  }
}

}  // namespace emberline
