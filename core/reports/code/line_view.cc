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

LineView::LineView(Analysis whole, const Selection& context, const SourceFiles& files,
                   bool align_runs)
    : analysis(std::move(whole)), weights(selected_weights(analysis, context)), files_(&files) {
  // Only a comparison has runs to align.
  const bool aligns = align_runs && analysis.weights().has_before();
  const std::string placed = (aligns ? "aligned" : "placed") + std::to_string(files.serial());
  placement_ =
      analysis.cached<Placement>(placed, [&] { return place_frames(analysis, files, aligns); });
  key_ = placed + ":" + selection_key(analysis, context);
}

std::int32_t LineView::function_start(FrameId id) const {
  const std::int32_t placed = place(id).start_line;
  return placed > 0 ? placed : analysis.symbols().function_of(id).start_line;
}

std::int64_t LineView::in_view() const {
  const Weight all = weights->total(NodeId::root);
  return figure_of({.after = std::max(all.after, all.before), .count = all.count});
}

/// Groups the frames by `key_of(FrameId)`, a `GroupKey`, and caches the groups' costs under `name`.
template <class KeyOf>
std::shared_ptr<const GroupCosts> LineView::grouped(const std::string& name, KeyOf key_of) const {
  return analysis.cached<GroupCosts>(name + key_, [&] {
    // Several recorded paths may name one local file, even within one stack. The first stands for
    // them all, so that such a sample counts once. Paths with no local file map to the empty
    // string.
    Column<StringId, StringId> canonical_path(analysis.symbols().strings.size());
    for (const auto& [file, recorded] : files_->found()) {
      for (const StringId id : recorded) canonical_path[id] = recorded.front();
    }
    GroupCosts groups;
    boost::unordered_flat_map<GroupKey, std::uint32_t> known;
    for (const FrameId id : ids(analysis.symbols().frames)) {
      GroupKey key = key_of(id);
      const StringId file = std::get<0>(key) = canonical_path[std::get<0>(key)];
      const auto next_group = static_cast<std::uint32_t>(known.size() + 1);
      groups.group_of.add(file == StringId::empty ? 0
                                                  : known.emplace(key, next_group).first->second);
    }
    groups.costs =
        costs_by(*weights, known.size() + 1, [&](FrameId id) { return groups.group_of[id]; });
    return groups;
  });
}

std::shared_ptr<const GroupCosts> LineView::by_line() const {
  return grouped("lines", [&](FrameId id) {
    return GroupKey{analysis.symbols().frames[id].file, place(id).line, StringId::empty};
  });
}

std::shared_ptr<const GroupCosts> LineView::by_function() const {
  return grouped("functions", [&](FrameId id) {
    const Function& function = analysis.symbols().function_of(id);
    return GroupKey{function.file, function_start(id), function.name};
  });
}

}  // namespace emberline
