#include "core/reports/match_index.h"

#include <algorithm>

#include "core/reports/rows.h"

namespace emberline {

std::shared_ptr<const MatchIndex> MatchIndex::of(const Analysis& analysis, const Search& search) {
  const std::string name = (analysis.view().invert ? "match^" : "matchv") + search_key(search);
  return analysis.cached<MatchIndex>(name, [&] { return MatchIndex(analysis, search); });
}

MatchIndex::MatchIndex(const Analysis& analysis, const Search& search)
    : rows_(search.text.empty() ? std::vector<bool>(analysis.rows().size())
                                : matching_rows(analysis.rows(), search)) {
  const FrameTree& tree = analysis.tree();
  const bool inverted = analysis.view().invert;
  inverted ? reach_.resize(tree.size()) : leads_to_match_.resize(tree.size());
  std::vector<bool> counted(rows_.size());
  Column<FrameId, std::uint8_t> hits;
  for (const FrameId frame : ids(tree.flags)) hits.add(matches(analysis.rows().of(frame)) ? 1 : 0);
  for (const NodeId node : ids(tree.frame, 1)) {
    if (inverted && reach_[tree.parent[node]] != 0) reach_[node] = reach_[tree.parent[node]] + 1;
    if (hits[tree.frame[node]] == 0 || analysis.weights().total(node).width() == 0) continue;
    const RowId id = analysis.rows().of(tree.frame[node]);
    if (!counted[index_of(id)]) ++row_count_;
    counted[index_of(id)] = true;
    if (inverted) {
      reach_[node] = std::max(reach_[node], 1U);
      continue;
    }
    for (NodeId up = node; leads_to_match_[up] == 0; up = tree.parent[up]) leads_to_match_[up] = 1;
  }
}

bool MatchIndex::inside(const CallTree& tree, BoxId first, BoxId last) const {
  const std::uint32_t distance = tree.distance(first);
  return std::ranges::any_of(tree.members(first, last), [&](const CallTree::Member& member) {
    return tree.is_inverted() ? reach_[member.origin] > distance
                              : leads_to_match_[member.origin] != 0;
  });
}

std::int64_t MatchIndex::matched_width(const Analysis& analysis, const CallTree& tree,
                                       BoxId id) const {
  const FrameTree& frames = analysis.tree();
  std::int64_t width = 0;
  for (const CallTree::Member& member : tree.members(id)) {
    if (tree.is_inverted()) {
      if (reach_[member.origin] != 0) width += tree.weight(member).width();
      continue;
    }
    for (NodeId node = member.origin; node < frames.end[member.origin];) {
      const bool hit = matches(analysis.rows().of(frames.frame[node]));
      if (hit) width += analysis.weights().total(node).width();
      node = hit || leads_to_match_[node] == 0 ? frames.end[node] : next(node);
    }
  }
  return width;
}

}  // namespace emberline
