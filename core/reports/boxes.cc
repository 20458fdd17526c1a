#include "core/reports/boxes.h"

#include <algorithm>
#include <queue>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/reports/match_index.h"
#include "core/reports/rows.h"
#include "core/reports/selected.h"

namespace emberline {
namespace {

RepeatCosts repeat_costs(const Analysis& analysis, const CallTree& tree, BoxId id) {
  RepeatCosts costs{.total = repeat_widths(analysis, tree.members(id))};
  const bool has_self_cost = !tree.self(id).is_zero();
  for (const Weights& repeat : analysis.weights().repeats()) {
    std::int64_t& self = costs.self.emplace_back();
    if (!has_self_cost) continue;
    for (const CallTree::Member& member : tree.members(id))
      self += repeat.self(member.origin).width();
  }
  return costs;
}

BoxRow box_row(const Analysis& analysis, const CallTree& tree, BoxId id) {
  const Box& box = tree[id];
  const Inlining inlined = (box.any_flags & kInlinedFrame) == 0   ? Inlining::never
                           : (box.all_flags & kInlinedFrame) == 0 ? Inlining::sometimes
                                                                  : Inlining::always;
  return {
      {place_of(analysis, box.row),
       costs_of(analysis, {tree.self(id), box.total}, repeat_costs(analysis, tree, id)), inlined},
      {box.start, box.total.width()},
      box.depth,
      box.uncovered.width() < box.total.width()};
}

/// Computes `BoxDetails::samples`.
std::int64_t count_samples(const Analysis& analysis, const CallTree& tree, BoxId id) {
  std::vector<bool> inside(analysis.tree().slot_node.size());
  for (const CallTree::Member& member : tree.members(id)) {
    std::fill(inside.begin() + member.slots.first, inside.begin() + member.slots.last, true);
  }
  const Profile& profile = analysis.profile();
  const auto counts = static_cast<std::size_t>(
      std::ranges::find(profile.metrics, "samples", &Metric::name) - profile.metrics.begin());
  const std::vector<std::uint32_t>& slot_of = analysis.tree().sample_slot;
  const bool has_counts = counts < profile.metrics.size();
  const MetricValues values = analysis.values(has_counts ? counts : analysis.metric_index());
  std::int64_t samples = 0;
  for (std::size_t s = 0; s < slot_of.size(); ++s) {
    if (slot_of[s] == FrameTree::kDropped || !inside[slot_of[s]]) continue;
    const std::int64_t width = values.weight(s).width();
    if (width > 0 && analysis.keeps(s)) samples += has_counts ? width : 1;
  }
  return has_counts ? samples / profile.metrics[counts].scale : samples;
}

/// Computes `Matches::matched_in_range`. Only the boxes that cross an edge of `range` are opened.
std::int64_t matched_in(const Analysis& analysis, const MatchIndex& index, CallTree& tree,
                        const Span& range) {
  std::int64_t matched = 0;
  for (std::vector<BoxId> open{BoxId::root}; !open.empty();) {
    throw_if_stopped(analysis.stop());
    const BoxId id = open.back();
    open.pop_back();
    const std::int64_t inside = overlap({tree[id].start, tree[id].total.width()}, range);
    if (index.matches(tree[id].row)) {
      matched += inside;
    } else if (inside == tree[id].total.width()) {
      matched += index.matched_width(analysis, tree, id);
    } else if (inside > 0) {
      for (const BoxId child : tree.children(id)) open.push_back(child);
    }
  }
  return matched;
}

}  // namespace

BoxDetails box_details(const Analysis& analysis, const Selection& selection) {
  const auto costs = row_costs(analysis);
  const Selected selected(analysis, selection);
  const CallTree& tree = *selected.tree;
  BoxDetails details{box_row(analysis, tree, selected.box)};
  for (BoxId id = selected.box; id != BoxId::root; id = tree[id].parent) {
    details.path.push_back(box_row(analysis, tree, id));
  }
  std::ranges::reverse(details.path);
  if (const RowId id = tree[selected.box].row; id != RowId::root) {
    details.everywhere = row_of(analysis, *costs, id);
  }
  details.samples = count_samples(analysis, tree, selected.box);
  return details;
}

Children children(const Analysis& analysis, const Selection& selection,
                  const ChildrenOptions& options) {
  const Selected selected(analysis, selection);
  const IdRange<BoxId> all = selected.tree->children(selected.box);
  const std::uint32_t first = all.first + std::min(options.offset, all.size());
  const std::uint32_t count = std::min({options.limit, kLongestPage, all.last - first});
  Children result{all.size()};
  for (const BoxId id : IdRange<BoxId>{first, first + count}) {
    result.rows.push_back(box_row(analysis, *selected.tree, id));
  }
  return result;
}

HotPath hot_path(const Analysis& analysis, const Selection& selection) {
  const Selected selected(analysis, selection);
  CallTree& tree = *selected.tree;
  HotPath path;
  // In a tree of callers, every box of a deep recursion has all the samples below it as members.
  const std::size_t most_members = 100 * std::size_t{analysis.tree().size()} + 1'000'000;
  std::size_t members = 0;
  for (BoxId id = selected.box; path.rows.size() < kLongestPage && members < most_members;) {
    throw_if_stopped(analysis.stop());
    members += tree.members(id).size();
    const IdRange<BoxId> below = tree.children(id);
    if (below.empty() || tree[below.front()].total.width() < tree[id].uncovered.width()) break;
    id = below.front();
    path.rows.push_back(box_row(analysis, tree, id));
  }
  return path;
}

Matches find_matches(const Analysis& analysis, const MatchOptions& options) {
  const auto index = MatchIndex::of(analysis, options.search);
  const TreeLease lease(analysis, find_pivot(analysis, options.pivot));
  CallTree& tree = *lease;
  Matches matches{.matched = index->matched_width(analysis, tree, BoxId::root),
                  .root_width = tree[BoxId::root].total.width(),
                  .row_count = index->row_count()};
  if (options.range) {
    matches.matched_in_range =
        matched_in(analysis, *index, tree, clipped(*options.range, matches.root_width));
  }

  // This is a best-first search. No child is wider than its parent, so always opening the widest
  // box that contains a match finds the matches widest first.
  const auto narrower = [&](BoxId a, BoxId b) {
    return std::pair(tree[a].total.width(), -tree[a].start) <
           std::pair(tree[b].total.width(), -tree[b].start);
  };
  std::priority_queue<BoxId, std::vector<BoxId>, decltype(narrower)> open(narrower);
  if (matches.matched > 0) open.push(BoxId::root);
  while (!open.empty() && matches.boxes.size() < std::min(options.limit, kLongestPage)) {
    throw_if_stopped(analysis.stop());
    const BoxId id = open.top();
    open.pop();
    if (index->matches(tree[id].row)) {
      matches.boxes.push_back(box_row(analysis, tree, id));
      continue;
    }
    for (const BoxId child : tree.children(id)) {
      if (index->inside(tree, child, child)) open.push(child);
    }
  }
  matches.more = !open.empty();
  return matches;
}

}  // namespace emberline
