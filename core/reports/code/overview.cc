#include "core/reports/code/overview.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/model/metric_names.h"
#include "core/model/sample_worth.h"
#include "core/model/times.h"
#include "core/reports/boxes.h"
#include "core/reports/idle_time.h"
#include "core/reports/rows.h"
#include "core/reports/selected.h"

namespace emberline {
namespace {

/// `rank_lines` has only lines that exist, but a hot line must not go unmentioned because it is
/// gone.
void add_removed_lines(const LineView& view, CurrentCode& code, Overview& to) {
  const Analysis& analysis = view.analysis;
  const auto charges = view.charge_to_innermost(code.recorded().own_files(analysis.stop()));
  const auto lines = view.by_line();
  std::map<std::uint32_t, std::pair<Weight, FrameId>> charged;
  for (const FrameId id : ids(charges->frames)) {
    if (charges->frames[id].is_zero()) continue;
    charged.try_emplace(lines->group_of[id], Weight{}, id).first->second.first +=
        charges->frames[id];
  }
  for (const auto& [line, charge] : charged) {
    const std::int64_t cost = figure_of(charge.first);
    if (cost < view.in_view() / 100) continue;
    if (Spot spot = spot_of(analysis, code, Run::main, charge.second); spot.removed)
      to.lines.push_back({std::move(spot), costs_of(analysis, lines->costs[line]), cost});
  }
}

void add_hot_lines(const LineView& view, CurrentCode& code, std::size_t limit, Overview& to) {
  for (const RankedLine& line : rank_lines(view, code, limit)) {
    if (line.with_libraries != 0) to.lines.push_back({spot_of(line), line, line.with_libraries});
  }
  if (view.analysis.profile().is_comparison()) return;
  add_removed_lines(view, code, to);
  std::ranges::stable_sort(to.lines, std::greater(),
                           [](const HotSpot& line) { return std::abs(line.with_libraries); });
  to.lines.resize(std::min(to.lines.size(), limit));
}

/// Returns a frame on the line where the frames that are `wanted` have the most self cost.
template <class Wanted>
FrameId hottest_own_frame(const Symbols& symbols, const std::vector<Cost>& of_frames,
                          Wanted wanted) {
  std::map<std::pair<StringId, std::int32_t>, std::int64_t> lines;
  std::pair<std::int64_t, FrameId> best;
  for (const FrameId id : ids(symbols.frames, 1)) {
    const std::int64_t self = of_frames[index_of(id)].self.width();
    if (self == 0 || !wanted(id)) continue;
    const Frame& frame = symbols.frames[id];
    best = std::max(best, {lines[{frame.file, frame.line}] += self, id});
  }
  return best.second;
}

void add_hot_functions(const LineView& view, CurrentCode& code, std::size_t limit, Overview& to) {
  const Analysis& analysis = view.analysis;
  const Symbols& symbols = analysis.symbols();
  const Analysis by_file = analysis.at(Granularity::filefunctions);
  // The two sides of a comparison may have a function on different lines.
  const bool has_one_text = !analysis.profile().is_comparison();
  std::map<std::pair<RowId, std::int32_t>, std::uint32_t> numbers;
  Column<FrameId, std::uint32_t> number_of;
  for (const FrameId id : ids(symbols.frames)) {
    const std::pair key(by_file.rows().of(id),
                        has_one_text ? symbols.function_of(id).start_line : 0);
    number_of.add(numbers.emplace(key, numbers.size()).first->second);
  }
  const auto number = [&](FrameId id) { return number_of[id]; };
  const std::vector<Cost> costs = costs_by(*view.weights, numbers.size(), number);
  const RepeatTable repeats(*view.weights, numbers.size(), number);
  std::vector<std::uint32_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  const auto size = [&](std::uint32_t at) { return std::abs(figure_of(costs[at].self)); };
  std::erase_if(order, [&](std::uint32_t at) { return size(at) == 0; });
  std::ranges::stable_sort(order, std::greater(), size);
  to.function_count = static_cast<std::uint32_t>(order.size());
  order.resize(std::min(order.size(), limit));

  const std::vector<Cost> of_frames =
      costs_by(*view.weights, symbols.frames.size(), [](FrameId id) { return index_of(id); });
  for (const std::uint32_t at : order) {
    const FrameId frame =
        hottest_own_frame(symbols, of_frames, [&](FrameId id) { return number_of[id] == at; });
    const bool is_gone = !has_one_text && of_frames[index_of(frame)].self.after == 0;
    to.functions.push_back({spot_of(analysis, code, is_gone ? Run::baseline : Run::main, frame),
                            costs_of(analysis, costs[at], repeats[at])});
  }
}

void add_hot_path(const Analysis& analysis, Selection selection, CurrentCode& code, Overview& to) {
  constexpr std::size_t kMostSteps = 10;
  std::vector<BoxRow> steps = hot_path(analysis, selection).rows;
  // Further down, the cost is spread too thinly for one path to stand for it.
  while (!steps.empty() && steps.back().width < steps.front().width / 5) steps.pop_back();
  to.path_length = static_cast<std::uint32_t>(steps.size());
  const std::vector<StringId> own = code.recorded().own_files(analysis.stop());
  // The user's own functions come first, since a framework's many layers say little.
  const auto interest = [&](std::size_t at) {
    const bool is_last = at + 1 == steps.size();
    const StringId file =
        analysis.symbols().function_of(analysis.rows().example(RowId{steps[at].row_id})).file;
    return std::tuple(is_last, std::ranges::count(own, file) > 0,
                      is_last ? 0 : steps[at].width - steps[at + 1].width, at);
  };
  std::vector<decltype(interest(0))> ranked;
  ranked.reserve(steps.size());
  for (std::size_t at = 0; at < steps.size(); ++at) ranked.push_back(interest(at));
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(ranked.size(), kMostSteps));
  std::ranges::sort(ranked, {}, [](const auto& entry) { return std::get<3>(entry); });
  for (const auto& entry : ranked) {
    const BoxRow& step = steps[std::get<3>(entry)];
    selection.at = BoxAt{step.depth, step.start};
    to.path.push_back({spot_of(analysis, code, selection), step});
  }
}

std::int64_t cost_of_collecting(const LineView& view) {
  const FrameTree& tree = view.analysis.tree();
  const auto collects = [&](FrameId id) { return (tree.flags[id] & kGcFrame) != 0 ? 1U : 0U; };
  return figure_of(costs_by(*view.weights, 2, collects)[1].total);
}

}  // namespace

Overview overview(const Analysis& analysis, const Selection& selection, CurrentCode& code,
                  std::size_t limit) {
  const Profile& profile = analysis.profile();
  MetricMeaning meaning = meaning_of(analysis.metric(), profile.metadata.format);
  Overview result{summarize(analysis), std::move(meaning.title), std::move(meaning.description)};
  const bool is_whole = selects_everything(selection);
  if (is_whole && analysis.noise() != nullptr) {
    result.changes = findings(analysis, code);
    return result;
  }
  const bool is_time = step_nanos(analysis.metric()) > 0 || analysis.metric().name == "samples" ||
                       sample_worth(profile, analysis.metric_index()) > 0;
  View working = analysis.view();
  if (!is_whole) {
    result.selected = {spot_of(analysis, code, selection), box_details(analysis, selection)};
  } else if (is_time && !working.mean) {
    result.idle = idle_time(analysis.with(with_idle_time(working))).cost;
    working.drop_idle |= result.idle > 0;
  }
  const LineView view(analysis.with(working), selection);
  if (is_time) result.garbage_collection = cost_of_collecting(view);
  add_hot_lines(view, code, limit, result);
  add_hot_functions(view, code, limit, result);
  if (!working.invert) add_hot_path(view.analysis, selection, code, result);
  return result;
}

}  // namespace emberline
