#include "core/reports/code/lines.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/reports/code/file_report.h"
#include "core/reports/rows.h"
#include "core/reports/selected.h"

namespace emberline {
namespace {

/// The cost of each frame of the selected box.
std::map<FrameId, Cost> frames_of_box(const Analysis& analysis, const Selection& selection) {
  const Selected selected(analysis, selection);
  const CallTree& tree = *selected.tree;
  const FrameTree& frames = analysis.tree();
  const RowId function = tree[selected.box].row;
  if (function == RowId::root) return {};
  std::map<FrameId, Cost> costs;
  // The root box of a pivot holds only the outermost call in each stack, so the whole tree is
  // searched to include the lines of recursive calls.
  if (selected.box == BoxId::root) {
    std::map<std::pair<StringId, std::int32_t>, NodeId> counted_until;
    for_each_weighed_node(analysis.weights(), [&](NodeId node, const Weight& total) {
      const FrameId id = frames.frame[node];
      if (analysis.rows().of(id) != function) return;
      costs[id].self += analysis.weights().self(node);
      const Frame& frame = analysis.symbols().frames[id];
      NodeId& until = counted_until[{frame.file, frame.line}];
      if (node < until) return;
      costs[id].total += total;
      until = frames.end[node];
    });
  } else {
    for (const CallTree::Member& member : tree.members(selected.box)) {
      Cost& cost = costs[frames.frame[tree.node_in(selected.box, member)]];
      cost.total += tree.weight(member);
      // Further up a tree of callers, the origin's self cost belongs to a callee.
      if (tree.distance(selected.box) == 0) cost.self += analysis.weights().self(member.origin);
    }
  }
  if (costs.empty()) costs[analysis.rows().example(function)] = {};
  return costs;
}

/// The recorded paths to rank, each with the most that any of its lines could be charged, largest
/// first.
std::vector<std::pair<std::int64_t, StringId>> by_charge(const Symbols& symbols,
                                                         const std::vector<StringId>& paths,
                                                         const LineView::Charges& charges) {
  std::map<StringId, std::int64_t> sums;
  for (const FrameId id : ids(charges.frames))
    sums[symbols.frames[id].file] += charges.frames[id].width();
  std::vector<std::pair<std::int64_t, StringId>> sorted;
  sorted.reserve(paths.size());
  for (const StringId path : paths) sorted.emplace_back(sums[path], path);
  std::ranges::sort(sorted, std::greater());
  return sorted;
}

void add_ranked_lines(const LineView& view, const PlacedFile& file,
                      const LineView::Charges& charges, std::vector<RankedLine>& lines) {
  std::map<std::int32_t, std::pair<Cost, FrameId>> charged;
  for (const Run run : runs_of(view.analysis)) {
    for (const auto& [id, place] : file.frames[run]) {
      if (!place.is_on_line()) continue;
      Weight part = part_of(view.analysis, run, charges.frames[id]);
      if (run == Run::baseline) part.count = 0;
      charged.try_emplace(place.line, Cost{}, id).first->second.first.self += part;
    }
  }
  for (const CurrentLineCost& line : line_costs(view, file).lines) {
    const auto& [cost, frame] = charged.at(line.line);
    lines.push_back({line, &file, function_name(view.analysis, frame), figure_of(cost.self)});
  }
}

}  // namespace

CodePlace place_of_frame(CurrentCode& code, Run run, FrameId frame, bool at_declaration) {
  const PlacedFile* const file = code.file_of(run, frame);
  if (file == nullptr) return {};
  const std::int32_t line = file->frames[run].at(frame).line;
  const auto declared =
      file->declarations[run].find(code.recorded().profile().symbols.frames[frame].function);
  const bool is_declared = declared != file->declarations[run].end();
  return {file, is_declared && (at_declaration || line == 0) ? declared->second : line};
}

HottestLine hottest_line(const Analysis& analysis, const Selection& selection, CurrentCode& code) {
  struct Heat {
    std::int64_t self = 0;
    std::int64_t total = 0;
    std::int64_t heaviest = -1;
    HottestLine line;
  };
  // The key's first part ranks the kinds of place: a line, a removed line, a declaration, and none.
  // A file that was not found is keyed by its recorded path, so that the user is asked for it.
  std::map<std::tuple<int, const PlacedFile*, StringId, std::int32_t>, Heat> lines;
  for (const auto& [id, cost] : frames_of_box(analysis, selection)) {
    const Frame& frame = analysis.symbols().frames[id];
    for (const Run run : runs_of(analysis)) {
      const std::int64_t total = part_of(analysis, run, cost.total).width();
      const std::int64_t self = part_of(analysis, run, cost.self).width();
      if (self + total == 0 && cost.total.width() + cost.self.width() > 0) continue;
      const CodePlace place = place_of_frame(code, run, id);
      const FramePlace fate = place.file != nullptr ? place.file->frames[run].at(id) : FramePlace{};
      const bool is_removed = fate.fate == FramePlace::Fate::removed;
      const bool has_line = place.file != nullptr ? fate.is_on_line()
                                                  : frame.file != StringId::empty && frame.line > 0;
      const int rank = has_line ? 0 : is_removed ? 1 : place.file != nullptr ? 2 : 3;
      Heat& heat = place.file != nullptr ? lines[{rank, place.file, {}, place.line}]
                                         : lines[{rank, nullptr, frame.file, frame.line}];
      heat.self += self;
      heat.total += total;
      if (total > heat.heaviest)
        heat = {heat.self, heat.total, total, {id, run, place, is_removed}};
    }
  }
  if (lines.empty()) return {};
  return std::ranges::max_element(lines, {},
                                  [](const auto& entry) {
                                    return std::tuple(-std::get<0>(entry.first), entry.second.self,
                                                      entry.second.total);
                                  })
      ->second.line;
}

std::vector<RankedLine> rank_lines(const LineView& view, CurrentCode& code, std::size_t limit) {
  const RecordedCode& recorded = code.recorded();
  const std::stop_token& stop = view.analysis.stop();
  std::vector<StringId> paths = recorded.own_files(stop);
  if (paths.empty()) {
    for (const auto& [file, ids] : recorded.files().found())
      paths.insert(paths.end(), ids.begin(), ids.end());
  }
  const auto charges = view.charge_to_innermost(paths);
  std::vector<RankedLine> lines;
  std::set<const PlacedFile*> done;
  for (const auto& [most, path] : by_charge(view.analysis.symbols(), paths, *charges)) {
    // Each further file may need a search in Git, so stop once none can make the list.
    if (limit == 0 || (lines.size() == limit && most < std::abs(lines.back().with_libraries)))
      break;
    for (const Run run : runs_of(view.analysis)) {
      const auto evidence = recorded.evidence(run, stop).find(path);
      if (evidence == recorded.evidence(run, stop).end()) continue;
      for (const FrameId id : evidence->second.frames) {
        const PlacedFile* const file = code.file_of(run, id);
        if (file != nullptr && done.insert(file).second)
          add_ranked_lines(view, *file, *charges, lines);
      }
    }
    std::ranges::stable_sort(lines, std::greater(), [](const RankedLine& line) {
      return std::pair(std::abs(line.with_libraries), std::abs(line.total));
    });
    lines.resize(std::min(lines.size(), limit));
  }
  return lines;
}

}  // namespace emberline
