#include "core/reports/changes.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/reports/change_text.h"
#include "core/reports/rows.h"

namespace emberline {
namespace {

bool is_on_both_sides(const Cost& cost) { return cost.total.before > 0 && cost.total.after > 0; }

/// The share of the cost that is the self cost of rows which both sides have.
double paired_share(const Analysis& analysis) {
  const auto rows = row_costs(analysis);
  double sum = 0;
  for (const Cost& cost : rows->costs)
    sum += is_on_both_sides(cost) ? static_cast<double>(cost.self.width()) : 0;
  return sum == 0 ? 0 : sum / static_cast<double>(analysis.weights().total(NodeId::root).width());
}

/// The costs of rows when each sample is charged to one row of its stack.
class ChargedRows {
 public:
  /// `choose(node, callers_owner)` returns the row that a sample which ends at `node` goes to.
  template <class Choose>
  ChargedRows(const Analysis& analysis, Choose choose)
      : analysis_(analysis), owners_(analysis.tree().size()) {
    const FrameTree& tree = analysis.tree();
    for (const NodeId node : ids(owners_, 1))
      owners_[node] = choose(node, owners_[tree.parent[node]]);
    const auto sum = [&](const Weights& weights) {
      Column<RowId, Weight> sums(analysis.rows().size());
      for (const NodeId node : tree.slot_node) sums[owners_[node]] += weights.self(node);
      return sums;
    };
    sums_ = sum(analysis.weights());
    for (const Weights& repeat : analysis.weights().repeats()) repeats_.push_back(sum(repeat));
  }

  RowId owner_of(NodeId node) const { return owners_[node]; }
  Change operator[](RowId id) const {
    std::vector<std::int64_t> by_repeat;
    by_repeat.reserve(repeats_.size());
    for (const auto& repeat : repeats_) by_repeat.push_back(repeat[id].width());
    return analysis_.noise()->judge(sums_[id], by_repeat, analysis_.view().threshold);
  }

 private:
  const Analysis& analysis_;
  Column<NodeId, RowId> owners_;
  Column<RowId, Weight> sums_;
  std::vector<Column<RowId, Weight>> repeats_;
};

/// Marks the nodes of libraries that the user's own code calls, directly or not.
Column<NodeId, bool> find_library_calls(const Analysis& analysis, OwnFiles own_files) {
  std::ranges::sort(own_files);
  const Symbols& symbols = analysis.symbols();
  Column<FrameId, bool> is_own;
  for (const FrameId id : ids(symbols.frames))
    is_own.push_back(std::ranges::binary_search(own_files, symbols.function_of(id).file));
  const FrameTree& tree = analysis.tree();
  Column<NodeId, bool> is_call(tree.size());
  for (const NodeId node : ids(is_call, 1)) {
    const NodeId caller = tree.parent[node];
    is_call[node] = !is_own[tree.frame[node]] && (is_call[caller] || is_own[tree.frame[caller]]);
  }
  return is_call;
}

class ChangeFinder {
 public:
  ChangeFinder(const Analysis& analysis, const OwnFiles& own_files)
      : analysis_(analysis),
        costs_(row_costs(analysis)),
        least_width_(
            std::max<std::int64_t>(analysis.weights().total(NodeId::root).width() / 100, 1)),
        is_library_call_(find_library_calls(analysis, own_files)),
        own_(charge([&](RowId id, RowId outer) { return lasts(id) ? id : outer; })),
        entered_(charge([&](RowId id, RowId outer) {
          if (lasts(id)) return RowId::root;
          return outer == RowId::root ? id : outer;
        })) {
    for (const NodeId node : ids(is_library_call_, 1)) {
      const RowId id = entered_.owner_of(node);
      if (id != RowId::root && is_large(id)) one_sided_callees_[own_.owner_of(node)].insert(id);
    }
  }

  /// Unsorted.
  std::vector<FunctionChange> changed() const {
    std::vector<FunctionChange> found;
    Column<RowId, bool> is_marked(analysis_.rows().size());
    std::vector<RowId> by_total;
    add_own_change(RowId::root, found);
    for (const RowId id : analysis_.rows().all()) {
      if (!lasts(id) || !is_large(id)) continue;
      if (add_own_change(id, found)) {
        is_marked[id] = true;
      } else if (!row_of(analysis_, *costs_, id).may_be_noise()) {
        is_marked[id] = true;
        by_total.push_back(id);
      }
    }
    // A change that is spread over many small callees shows only in a total.
    const ChargedRows rest =
        charge([&](RowId id, RowId outer) { return is_marked[id] ? id : outer; });
    for (const RowId id : by_total) {
      const Change change = rest[id];
      if (counts(change) && (change.change > 0) == ((*costs_)[id].total.value() > 0))
        found.push_back(named(id, change, true));
    }
    return found;
  }

  std::vector<FunctionChange> unsure() const {
    std::vector<FunctionChange> found;
    for (const RowId id : analysis_.rows().all()) {
      if (!is_large(id)) continue;
      const Change change = own_[id];
      if (change.verdict != Verdict::changed && change.change != 0 &&
          change.before + change.after >= least_width_)
        found.push_back(named(id, change));
    }
    return found;
  }

 private:
  /// `choose(row, callers_choice)` returns the row to charge. Calls into libraries have no say.
  template <class Choose>
  ChargedRows charge(Choose choose) const {
    return {analysis_, [&](NodeId node, RowId outer) {
              if (is_library_call_[node]) return outer;
              return choose(analysis_.rows().of(analysis_.tree().frame[node]), outer);
            }};
  }

  bool lasts(RowId id) const { return is_on_both_sides((*costs_)[id]); }
  bool is_large(RowId id) const { return (*costs_)[id].total.width() >= least_width_; }
  bool counts(const Change& change) const {
    return change.verdict == Verdict::changed && change.before + change.after >= least_width_;
  }

  FunctionChange named(RowId id, const Change& change, bool with_callees = false) const {
    return {change, analysis_.rows().key(id), analysis_.rows().name(id), with_callees};
  }

  /// If new or vanished callees make up most of the change, they are named instead. Not so if
  /// they are far more than the change, since they then only took the place of others.
  bool add_own_change(RowId id, std::vector<FunctionChange>& found) const {
    const Change own = own_[id];
    if (!counts(own)) return false;
    std::int64_t explained = 0;
    std::vector<FunctionChange> callees;
    if (const auto known = one_sided_callees_.find(id); known != one_sided_callees_.end()) {
      for (const RowId callee : known->second) {
        const Change change = entered_[callee];
        if (!counts(change) || (change.change > 0) != (own.change > 0)) continue;
        explained += change.change;
        callees.push_back(named(callee, change));
      }
    }
    if (std::abs(explained - own.change) < std::abs(own.change) / 2) {
      for (FunctionChange& callee : callees) {
        if (std::ranges::count(found, callee.key, &FunctionChange::key) == 0)
          found.push_back(std::move(callee));
      }
    } else if (id != RowId::root) {
      found.push_back(named(id, own));
    }
    return true;
  }

  const Analysis& analysis_;
  std::shared_ptr<const RowCosts> costs_;
  std::int64_t least_width_;
  Column<NodeId, bool> is_library_call_;
  /// Self costs, where a library that the user's code calls and a function that only one side has
  /// count as parts of their callers. Renaming or inlining a function changes none of these.
  ChargedRows own_;
  /// The part of `own_` that each function of only one side gave to its caller.
  ChargedRows entered_;
  std::map<RowId, std::set<RowId>> one_sided_callees_;
};

std::string describe_finding(const Analysis& analysis, const Changes& changes,
                             const std::vector<FunctionChange>& changed) {
  const bool knows_noise =
      changes.whole->has_counts || !analysis.profile().compared.repeats.empty();
  const std::string_view limit = knows_noise ? "noise" : "the threshold";
  if (changed.empty()) {
    return fmt::format("No {}function changed beyond {}.",
                       changes.whole->verdict == Verdict::changed ? "single " : "", limit);
  }
  const FunctionChange& first = changed.front();
  return fmt::format("The {} change beyond {} is in {}: {} ({}).",
                     changed.size() == 1 ? "one" : "largest", limit, printable(first.name),
                     CostText(changes, analysis.view()).value(first.change),
                     relative_change(first.change, first.before));
}

}  // namespace

Changes find_changes(const Analysis& at_any_granularity, const OwnFiles& own_files) {
  constexpr std::size_t kMostUnsure = 5;
  if (at_any_granularity.noise() == nullptr) {
    throw at_any_granularity.view().mean
        ? bad_field("view.mean", "means per event cannot be told from noise")
        : bad_field("profile", "finding what changed needs a baseline to compare with");
  }
  // Files keep namesakes apart, but would part every function from itself if the paths differ.
  const double paired = paired_share(at_any_granularity.at(Granularity::functions));
  const Granularity granularity =
      paired_share(at_any_granularity.at(Granularity::filefunctions)) >= 0.98 * paired
          ? Granularity::filefunctions
          : Granularity::functions;
  const Analysis analysis = at_any_granularity.at(granularity);
  const ChangeFinder finder(analysis, own_files);
  const auto by_size = [](std::vector<FunctionChange> list) {
    std::ranges::stable_sort(list, std::greater(),
                             [](const Change& change) { return std::abs(change.change); });
    return list;
  };
  const std::vector<FunctionChange> changed = by_size(finder.changed());
  Changes changes{summarize(analysis), {}, granularity};
  changes.finding = describe_finding(analysis, changes, changed);
  if (paired < 0.05 && changes.whole->before > 0 && changes.whole->after > 0)
    changes.finding +=
        " Almost no function is on both sides, so they may be of different programs.";
  for (const FunctionChange& change : changed)
    (change.change > 0 ? changes.grew : changes.shrank).push_back(change);
  for (FunctionChange& change : by_size(finder.unsure())) {
    if (changes.unsure.size() < kMostUnsure &&
        std::ranges::count(changed, change.key, &FunctionChange::key) == 0)
      changes.unsure.push_back(std::move(change));
  }
  return changes;
}

}  // namespace emberline
