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
  struct Charge {
    Weight weight;
    /// Several functions may share a line, as a lambda does with the method around it.
    std::map<FunctionId, std::int64_t> of_functions;
    /// A frame of the function with the most cost, and that cost.
    FrameId frame{};
    std::int64_t most = -1;
  };
  using ChargedLines = std::map<std::int32_t, Charge>;
  ChargedLines charged;
  // By the line of the function's declaration.
  ChargedLines lineless;
  for (const Run run : runs_of(view.analysis)) {
    for (const auto& [id, place] : file.frames[run]) {
      Weight part = part_of(view.analysis, run, charges.frames[id]);
      if (run == Run::baseline) part.count = 0;
      const FunctionId function = view.analysis.symbols().frames[id].function;
      const auto add = [&, frame = id](ChargedLines& to, std::int32_t line) {
        Charge& charge = to[line];
        charge.weight += part;
        const std::int64_t own = charge.of_functions[function] += part.width();
        if (own <= charge.most) return;
        charge.most = own;
        charge.frame = frame;
      };
      const auto declared = file.declarations[run].find(function);
      if (place.is_on_line()) {
        add(charged, place.line);
      } else if (place.fate == FramePlace::Fate::no_line && part.width() > 0 &&
                 declared != file.declarations[run].end()) {
        add(lineless, declared->second.first);
      }
    }
  }
  for (const CurrentLineCost& line : line_costs(view, file).lines) {
    const auto& [weight, of_functions, frame, most] = charged.at(line.line);
    lines.push_back({line, &file, function_name(view.analysis, frame), figure_of(weight),
                     view.quality() == LineQuality::function_start});
  }
  for (const auto& [line, charge] : lineless) {
    const auto& [weight, of_functions, frame, most] = charge;
    const CurrentLineCost cost{{costs_of(view.analysis, {.total = weight}), line}};
    lines.push_back({cost, &file, function_name(view.analysis, frame), figure_of(weight), true});
  }
}

/// The declaration of a frame's function. `file` is null if it was not found.
CodePlace declaration_of(CurrentCode& code, Run run, FrameId frame) {
  const Symbols& symbols = code.recorded().profile().symbols;
  if (index_of(frame) >= symbols.frames.size()) return {};
  const FunctionId function = symbols.frames[frame].function;
  // The first follows a function that has moved, and the second one whose frame was inlined.
  for (const bool by_frame : {true, false}) {
    const PlacedFile* const file = by_frame
                                       ? code.file_of(run, frame)
                                       : code.file_of_path(run, code.file_of_function(function));
    if (file != nullptr && file->declarations[run].contains(function))
      return {file, file->declarations[run].at(function).first};
  }
  return {};
}

/// Whether the frame's line is in another file than its function.
bool is_inlined_line(CurrentCode& code, FrameId id) {
  const Symbols& symbols = code.recorded().profile().symbols;
  if (index_of(id) >= symbols.frames.size()) return false;
  const StringId home = code.file_of_function(symbols.frames[id].function);
  return home != StringId::empty && symbols.frames[id].file != home;
}

/// The kinds of place that a click can open, the best first.
enum class Rank {
  line,
  removed_line,
  declaration,
  inlined_from_own_file,
  /// The user is asked for the function's file rather than shown a library's.
  file_not_found,
  inlined_from_library,
  inlined_and_not_found,
  no_file,
};

struct Destination {
  Rank rank = Rank::no_file;
  HottestLine line;
};

Destination destination_of(const Symbols& symbols, CurrentCode& code, Run run, FrameId id) {
  const Frame& frame = symbols.frames[id];
  const PlacedFile* const file = code.file_of(run, id);
  const FramePlace place = file != nullptr ? file->frames[run].at(id) : FramePlace{};
  if (is_inlined_line(code, id)) {
    if (const CodePlace declared = declaration_of(code, run, id); declared.file != nullptr)
      return {Rank::declaration, {id, run, declared, false, true}};
    const Rank rank =
        file == nullptr
            ? frame.file == StringId::empty ? Rank::no_file : Rank::inlined_and_not_found
        : code.recorded().files().resolution(frame.file).own ? Rank::inlined_from_own_file
                                                             : Rank::inlined_from_library;
    return {rank, {id, run, {file, place.line}}};
  }
  if (file == nullptr)
    return {frame.file == StringId::empty ? Rank::no_file : Rank::file_not_found, {id, run}};
  if (place.line == 0) return {Rank::declaration, {id, run, place_of_frame(code, run, id)}};
  return {place.is_on_line() ? Rank::line : Rank::removed_line,
          {id, run, {file, place.line}, !place.is_on_line()}};
}

}  // namespace

CodePlace place_of_frame(CurrentCode& code, Run run, FrameId frame, bool at_declaration) {
  const PlacedFile* const file = code.file_of(run, frame);
  const CodePlace place{file, file != nullptr ? file->frames[run].at(frame).line : 0};
  const RecordedCode& recorded = code.recorded();
  const bool is_library_line =
      is_inlined_line(code, frame) &&
      !recorded.files().resolution(recorded.profile().symbols.frames[frame].file).own;
  if (place.line != 0 && !at_declaration && !is_library_line) return place;
  const CodePlace declared = declaration_of(code, run, frame);
  return declared.file != nullptr ? declared : place;
}

HottestLine hottest_line(const Analysis& analysis, const Selection& selection, CurrentCode& code,
                         int direction) {
  struct Heat {
    Cost cost;
    std::int64_t heaviest = -1;
    HottestLine line;
  };
  // A place in a file that was not found is told apart by its recorded path and line.
  std::map<std::tuple<Rank, const PlacedFile*, StringId, std::int32_t>, Heat> lines;
  for (const auto& [id, cost] : frames_of_box(analysis, selection)) {
    const Frame& frame = analysis.symbols().frames[id];
    for (const Run run : runs_of(analysis)) {
      const Cost part{part_of(analysis, run, cost.self), part_of(analysis, run, cost.total)};
      const std::int64_t width = std::max(part.self.width(), part.total.width());
      if (width == 0 && std::max(cost.self.width(), cost.total.width()) > 0) continue;
      const auto [rank, line] = destination_of(analysis.symbols(), code, run, id);
      Heat& heat = line.place.file != nullptr ? lines[{rank, line.place.file, {}, line.place.line}]
                                              : lines[{rank, nullptr, frame.file, frame.line}];
      heat.cost.self += part.self;
      heat.cost.total += part.total;
      if (width > heat.heaviest) heat = {heat.cost, width, line};
    }
  }
  if (lines.empty()) return {};
  const auto merit = [&](const auto& entry) {
    const auto& [rank, file, path, line] = entry.first;
    const Cost& cost = entry.second.cost;
    return std::tuple(
        direction != 0 && rank == Rank::removed_line ? 0 : -static_cast<int>(rank), line > 0,
        direction != 0 ? direction * cost.total.value() : std::abs(cost.total.value()),
        cost.total.width(), cost.self.width());
  };
  return std::ranges::max_element(lines, {}, merit)->second.line;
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
