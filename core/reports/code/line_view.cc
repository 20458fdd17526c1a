#include "core/reports/code/line_view.h"

#include <algorithm>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/reports/rows.h"
#include "core/reports/selected.h"

namespace emberline {
namespace {

/// Identifies a line as (file, line, empty), or a function as (file, start line, name).
using GroupKey = std::tuple<StringId, std::int32_t, StringId>;

}  // namespace

std::span<const Run> runs_of(const Analysis& analysis) {
  return std::span(kRuns).first(analysis.profile().is_comparison() ? 2 : 1);
}

Weight part_of(const Analysis& analysis, Run run, Weight weight) {
  if (analysis.profile().is_comparison()) (run == Run::main ? weight.before : weight.after) = 0;
  return weight;
}

void add_part(const Analysis& analysis, Run run, const Cost& cost, Cost& sum) {
  for (const auto member : {&Cost::self, &Cost::total}) {
    Weight part = part_of(analysis, run, cost.*member);
    // A mean's count is not kept for each run, so it must not be added twice.
    if ((sum.*member).count != 0) part.count = 0;
    sum.*member += part;
  }
}

void PlacedCost::add(const Analysis& analysis, Run run, const Cost& cost,
                     const RepeatCosts& of_repeats) {
  add_part(analysis, run, cost, *this);
  const std::vector<Repeat>& all = analysis.profile().compared.repeats;
  repeats.self.resize(all.size());
  repeats.total.resize(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].is_baseline != (run == Run::baseline)) continue;
    repeats.self[i] += of_repeats.self[i];
    repeats.total[i] += of_repeats.total[i];
  }
}

Costs PlacedCost::reported(const Analysis& analysis) const {
  return costs_of(analysis, *this, repeats);
}

LineView::LineView(Analysis whole, const Selection& context)
    : analysis(std::move(whole)),
      weights(selected_weights(analysis, context)),
      key_(":" + selection_key(analysis, context)) {}

std::int64_t LineView::in_view() const {
  const Weight all = weights->total(NodeId::root);
  return figure_of({.after = std::max(all.after, all.before), .count = all.count});
}

/// Groups the frames by `key_of(FrameId)`, a `GroupKey`, and caches the groups' costs under `name`.
template <class KeyOf>
std::shared_ptr<const GroupCosts> LineView::grouped(const std::string& name, KeyOf key_of) const {
  return analysis.cached<GroupCosts>(name + key_, [&] {
    GroupCosts groups;
    boost::unordered_flat_map<GroupKey, std::uint32_t> known;
    for (const FrameId id : ids(analysis.symbols().frames)) {
      const GroupKey key = key_of(id);
      const auto next_group = static_cast<std::uint32_t>(known.size() + 1);
      groups.group_of.add(
          std::get<0>(key) == StringId::empty ? 0 : known.emplace(key, next_group).first->second);
    }
    const auto group_of = [&](FrameId id) { return groups.group_of[id]; };
    groups.costs = costs_by(*weights, known.size() + 1, group_of);
    groups.repeats = {*weights, known.size() + 1, group_of};
    return groups;
  });
}

std::shared_ptr<const GroupCosts> LineView::by_line() const {
  return grouped("lines", [&](FrameId id) {
    const Frame& frame = analysis.symbols().frames[id];
    return GroupKey{frame.file, frame.line, StringId::empty};
  });
}

std::shared_ptr<const GroupCosts> LineView::by_function() const {
  return grouped("functions", [&](FrameId id) {
    const Function& function = analysis.symbols().function_of(id);
    return GroupKey{function.file, function.start_line, function.name};
  });
}

std::shared_ptr<const LineView::Charges> LineView::charge_to_innermost(
    std::vector<StringId> paths) const {
  std::ranges::sort(paths);
  std::string name = "innermost";
  for (const StringId path : paths) name += " " + std::to_string(index_of(path));
  return analysis.cached<Charges>(name + key_, [&] {
    const FrameTree& tree = analysis.tree();
    std::vector<bool> counts;
    for (const Frame& frame : analysis.symbols().frames) {
      counts.push_back((frame.line > 0 || quality() == LineQuality::self_only) &&
                       std::ranges::binary_search(paths, frame.file));
    }
    Charges charges{Column<FrameId, Weight>(counts.size())};
    std::vector<NodeId> ancestors;
    for_each_weighed_node(*weights, [&](NodeId node, const Weight& /*total*/) {
      while (!ancestors.empty() && node >= tree.end[ancestors.back()]) ancestors.pop_back();
      if (counts[index_of(tree.frame[node])]) ancestors.push_back(node);
      if (!ancestors.empty()) charges.frames[tree.frame[ancestors.back()]] += weights->self(node);
    });
    return charges;
  });
}

}  // namespace emberline
