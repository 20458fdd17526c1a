#include "core/reports/code/file_report.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include <boost/container_hash/hash.hpp>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/reports/rows.h"
#include "core/reports/selected.h"
#include "core/symbols/names.h"

namespace emberline {
namespace {

/// The frames that share a key, and their cost.
struct Group {
  std::vector<FrameId> frames;
  Cost cost;
};

/// Groups the frames by `key_of(frame)`, an optional, and returns each group's cost. Frames without
/// a key and groups without a cost are left out. Each group must be a union of groups of `shared`.
/// If each is exactly one such group, its cost is copied and the tree is not walked.
template <class Key, class KeyOf>
std::map<Key, Group> group_costs(const LineView& view, const GroupCosts& shared, KeyOf key_of) {
  std::map<Key, Group> groups;
  bool joins_any = false;
  for (const FrameId id : ids(shared.group_of, 1)) {
    const std::optional<Key> key = key_of(id);
    if (!key) continue;
    Group& group = groups[*key];
    group.frames.push_back(id);
    group.cost = shared.costs[shared.group_of[id]];
    joins_any |= shared.group_of[id] != shared.group_of[group.frames.front()];
  }
  if (joins_any) {
    // This happens, for example, when a formatter has joined two lines. Their totals cannot be
    // added, since a sample may pass through both, so the costs are computed again.
    Column<FrameId, std::uint32_t> number(shared.group_of.size());
    std::uint32_t count = 0;
    for (const auto& [key, group] : groups) {
      ++count;
      for (const FrameId id : group.frames) number[id] = count;
    }
    const auto costs = costs_by(*view.weights, count + 1, [&](FrameId id) { return number[id]; });
    for (auto& [key, group] : groups) group.cost = costs[number[group.frames.front()]];
  }
  std::erase_if(groups, [](const auto& entry) { return entry.second.cost.total.width() == 0; });
  return groups;
}

std::string name_of(const LineView& view, FrameId id) {
  const Symbols& symbols = view.analysis.symbols();
  const std::string_view name = symbols.strings[symbols.function_of(id).name];
  return name.empty() ? view.analysis.rows().name(view.analysis.rows().of(id)) : std::string(name);
}

/// What tells functions apart: the name, the file and the line where the function starts.
using FunctionIdentity = std::tuple<StringId, StringId, std::int32_t>;

FunctionIdentity identify_function(const LineView& view, FrameId id) {
  const Function& function = view.analysis.symbols().function_of(id);
  const std::filesystem::path& local = view.files().local_file(function.file);
  if (!local.empty()) {
    // The two runs of a comparison may have recorded different paths for one file.
    return {function.name, view.files().found().at(local).front(), view.function_start(id)};
  }
  // The runs' lines are aligned only in files that were found.
  return {function.name, function.file, view.weights->has_before() ? 0 : function.start_line};
}

/// Sums the cost of calls by function, heaviest first. For each call in the tree,
/// `end_of(caller, callee)` returns the frame whose function is charged, or `FrameId::none` to skip
/// the call. A sample counts once for each function. With `to_call_site`, a result points at the
/// line of the function's heaviest frame, and otherwise at the function's start.
template <class EndOf>
std::vector<CallEnd> sum_calls(const LineView& view, bool to_call_site, EndOf end_of) {
  struct Sum {
    Weight weight;
    NodeId counted_until{};
    std::map<FrameId, std::int64_t> frames;
  };
  const FrameTree& tree = view.analysis.tree();
  const Symbols& symbols = view.analysis.symbols();
  std::map<FunctionIdentity, Sum> sums;
  Column<FrameId, Sum*> sum_of(symbols.frames.size());
  for_each_weighed_node(*view.weights, [&](NodeId node, const Weight& total) {
    if (tree.parent[node] == NodeId::root) return;
    const FrameId end = end_of(tree.frame[tree.parent[node]], tree.frame[node]);
    if (end == FrameId::none) return;
    if (sum_of[end] == nullptr) sum_of[end] = &sums[identify_function(view, end)];
    Sum& sum = *sum_of[end];
    if (node < sum.counted_until) return;
    sum.weight += total;
    sum.counted_until = tree.end[node];
    sum.frames[end] += total.width();
  });

  std::vector<CallEnd> ends;
  for (const auto& [function, sum] : sums) {
    const FrameId id =
        std::ranges::max_element(sum.frames, {}, [](auto& one) { return one.second; })->first;
    const Placement::Place& place = view.place(id);
    const bool at_line = place.start_line <= 0 || (to_call_site && place.line > 0);
    ends.push_back({name_of(view, id),
                    {symbols.frames[id].file, at_line ? place.line : place.start_line},
                    figure_of(sum.weight)});
  }
  std::ranges::stable_sort(ends, std::greater(),
                           [](const CallEnd& end) { return std::abs(end.cost); });
  return ends;
}

/// Whether `word` occurs in `text` other than as part of a longer identifier.
bool has_word(std::string_view text, std::string_view word) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if (!is_letter(at - 1) && !is_letter(at + word.size())) return true;
  }
  return false;
}

/// Guesses the line where a function is declared, since many formats do not record it. `sampled` is
/// the function's first line in the profile. The search goes up through lines of ever smaller
/// indentation and stops at the first that contains the function's name. It falls back on
/// `sampled`.
std::int32_t find_declaration(std::span<const std::string_view> lines, std::int32_t sampled,
                              const std::string& name) {
  const std::vector<std::string> shorter = short_names(name);
  const std::string& word = shorter.empty() ? name : shorter.back();
  std::size_t least_indent = std::string::npos;
  std::int32_t found = sampled;
  for (std::int32_t line = sampled; line >= 1; --line) {
    const std::string_view text = lines[static_cast<std::size_t>(line - 1)];
    const std::size_t indent = text.find_first_not_of(" \t");
    // Preprocessor lines, `#` comments and the tail of a long signature do not enclose the code.
    if (indent >= least_indent || text[indent] == '#' || text[indent] == ')' || text[indent] == '{')
      continue;
    least_indent = indent;
    if (!has_word(text, word)) continue;
    found = line;
    // The sampled line itself may be a recursive call.
    if (line != sampled) break;
  }
  return found;
}

/// Returns a node of the heaviest call path that ends in a `wanted` frame, or the root if no such
/// path has a cost. `wanted` is indexed by `FrameId`.
NodeId heaviest_node(const LineView& view, const std::vector<bool>& wanted) {
  struct Path {
    std::int64_t width = 0;
    NodeId node{};
  };
  const FrameTree& tree = view.analysis.tree();
  // Several nodes may stand for one path, so paths are told apart by a hash of their rows.
  std::map<std::size_t, Path> paths;
  std::vector<std::pair<NodeId, std::size_t>> ancestors = {{NodeId::root, 0}};
  for_each_weighed_node(*view.weights, [&](NodeId node, const Weight& total) {
    while (ancestors.back().first != tree.parent[node]) ancestors.pop_back();
    std::size_t hash = ancestors.back().second;
    boost::hash_combine(hash, index_of(view.analysis.rows().of(tree.frame[node])));
    ancestors.emplace_back(node, hash);
    if (!wanted[index_of(tree.frame[node])]) return;
    paths.try_emplace(hash, Path{0, node}).first->second.width += total.width();
  });
  Path best;
  for (const auto& [hash, path] : paths) {
    if (std::pair(path.width, best.node) > std::pair(best.width, path.node)) best = path;
  }
  return best.node;
}

/// Charges each sample to the innermost of its frames for which `counts(FrameId)` is true.
template <class Counts>
Column<FrameId, Weight> charge_to_innermost(const LineView& view, Counts counts) {
  const FrameTree& tree = view.analysis.tree();
  Column<FrameId, Weight> charged(view.analysis.symbols().frames.size());
  std::vector<bool> counted;
  for (const FrameId id : ids(charged)) counted.push_back(counts(id));
  std::vector<NodeId> ancestors;
  for_each_weighed_node(*view.weights, [&](NodeId node, const Weight& /*total*/) {
    while (!ancestors.empty() && node >= tree.end[ancestors.back()]) ancestors.pop_back();
    if (counted[index_of(tree.frame[node])]) ancestors.push_back(node);
    if (!ancestors.empty()) charged[tree.frame[ancestors.back()]] += view.weights->self(node);
  });
  return charged;
}

}  // namespace

FileReport::FileReport(const LineView& view, const TrackedFile& file)
    : view_(view),
      file_(file),
      symbols_(view.analysis.symbols()),
      line_of_(symbols_.frames.size()) {
  for (const FrameId id : ids(symbols_.frames)) {
    if (!holds(symbols_.frames[id].file)) continue;
    const Placement::Place& place = view.place(id);
    line_of_[id] = file.moves.current(place.line);
    past_end_ |= place.line > 0 && !file.moves.has(place.line) && !view.weights->has_before();
    shifted_ |= place.shifted;
  }
}

bool FileReport::holds(StringId recorded) const {
  return std::ranges::find(file_.recorded, recorded) != file_.recorded.end();
}

bool FileReport::has_lines() const {
  return std::ranges::any_of(line_of_, [](std::int32_t line) { return line > 0; });
}

std::vector<CurrentLineCost> FileReport::lines() const {
  const auto groups = group_costs<std::int32_t>(view_, *view_.by_line(), [&](FrameId id) {
    return line_of_[id] > 0 ? std::optional(line_of_[id]) : std::nullopt;
  });
  std::vector<CurrentLineCost> lines;
  for (const auto& [number, group] : groups) {
    if (!is_listed(view_.analysis.view(), group.cost)) continue;
    CurrentLineCost line{{costs_of(view_.analysis, group.cost), number}};
    for (const FrameId id : group.frames) {
      line.stale |= file_.moves.is_edited(view_.place(id).line);
      line.uncertain |= view_.place(id).uncertain;
    }
    lines.push_back(line);
  }
  return lines;
}

std::vector<FunctionCost> FileReport::functions() const {
  // A function is identified by its name and start line, since overloads share a name. It belongs
  // to the file where it is defined, even if some of its frames lie in other files.
  using Key = std::pair<StringId, std::int32_t>;
  const auto groups =
      group_costs<Key>(view_, *view_.by_function(), [&](FrameId id) -> std::optional<Key> {
        const Function& function = symbols_.function_of(id);
        if (function.name == StringId::empty || !holds(function.file)) return std::nullopt;
        return Key{function.name, view_.function_start(id)};
      });
  const std::vector<std::string_view> text = split_lines(*file_.text);
  const Rows& rows = view_.analysis.rows();
  const auto frame_costs = row_costs(view_.analysis);
  std::vector<FunctionCost> functions;
  for (const auto& [key, group] : groups) {
    const FrameId heaviest = std::ranges::max(
        group.frames, {}, [&](FrameId id) { return (*frame_costs)[rows.of(id)].total.width(); });
    FunctionCost function{costs_of(view_.analysis, group.cost), name_of(view_, heaviest),
                          rows.key(rows.of(heaviest)), file_.moves.current(key.second)};
    std::int32_t first = INT32_MAX;
    for (const FrameId id : group.frames) {
      if (line_of_[id] > 0) first = std::min(first, line_of_[id]);
      function.last_line = std::max(function.last_line, line_of_[id]);
    }
    if (function.line == 0 && function.last_line > 0) {
      function.line = find_declaration(text, first, function.name);
    }
    if (function.line > 0) functions.push_back(std::move(function));
  }
  std::ranges::stable_sort(functions, {}, &FunctionCost::line);
  return functions;
}

std::vector<CallEnd> FileReport::callers(std::int32_t line) const {
  return sum_calls(view_, true, [&](FrameId caller, FrameId callee) {
    return line_of_[callee] == line ? caller : FrameId::none;
  });
}

std::vector<CallEnd> FileReport::callees(std::int32_t line) const {
  return sum_calls(view_, false, [&](FrameId caller, FrameId callee) {
    return line_of_[caller] == line ? callee : FrameId::none;
  });
}

/// Marks, by `FrameId`, the frames of the innermost function whose known lines span `line`.
std::vector<bool> FileReport::frames_of_function_at(std::int32_t line) const {
  std::string_view name;
  const std::vector<FunctionCost> all = functions();
  for (const FunctionCost& function : all) {
    if (function.line <= line && line <= std::max(function.line, function.last_line)) {
      name = function.name;
    }
  }
  std::vector<bool> frames;
  for (const Frame& frame : symbols_.frames) {
    const Function& function = symbols_.functions[frame.function];
    frames.push_back(!name.empty() && holds(function.file) &&
                     symbols_.strings[function.name] == name);
  }
  return frames;
}

std::vector<FrameKey> FileReport::call_path(std::int32_t line) const {
  if (line < 1) return {};
  std::vector<bool> on_line;
  for (const std::int32_t number : line_of_) on_line.push_back(number == line);
  NodeId target = heaviest_node(view_, on_line);
  if (target == NodeId::root) target = heaviest_node(view_, frames_of_function_at(line));
  if (target == NodeId::root) return {};

  const FrameTree& tree = view_.analysis.tree();
  const bool inverted = view_.analysis.view().invert;
  NodeId leaf = target;
  // An inverted graph starts from the leaves. If no sample ends at the target, the path starts from
  // the descendant with the largest self cost.
  if (inverted && view_.weights->self(target).width() == 0) {
    for (NodeId node = target; node < tree.end[target]; node = next(node)) {
      if (view_.weights->self(node).width() > view_.weights->self(leaf).width()) leaf = node;
    }
  }
  const Rows& rows = view_.analysis.rows();
  const NodeId beyond = inverted ? tree.parent[target] : NodeId::root;
  std::vector<FrameKey> path;
  for (NodeId node = leaf; node != beyond; node = tree.parent[node]) {
    path.push_back(rows.key(rows.of(tree.frame[node])));
  }
  if (!inverted) std::ranges::reverse(path);
  return path;
}

std::vector<CallEnd> callers_of(const LineView& view, FrameKey key) {
  const RowId wanted = find_pivot(view.analysis, key);
  return sum_calls(view, true, [&](FrameId caller, FrameId callee) {
    return view.analysis.rows().of(callee) == wanted ? caller : FrameId::none;
  });
}

std::vector<RankedLine> rank_lines(const LineView& view, const SourceFiles& files) {
  const Symbols& symbols = view.analysis.symbols();
  const bool any_own = !files.own_files().empty();
  // Maps each recorded path of a ranked file to the first recorded path of that file.
  std::map<StringId, StringId> canonical_path;
  for (const auto& [file, recorded] : files.found()) {
    for (const StringId id : recorded) {
      if (files.resolution(id).own || !any_own) canonical_path[id] = recorded.front();
    }
  }
  using Key = std::pair<StringId, std::int32_t>;
  const auto groups =
      group_costs<Key>(view, *view.by_line(), [&](FrameId id) -> std::optional<Key> {
        const auto file = canonical_path.find(symbols.frames[id].file);
        const std::int32_t line = view.place(id).line;
        if (file == canonical_path.end() || line <= 0) return std::nullopt;
        return Key{file->second, line};
      });
  const auto charged = charge_to_innermost(view, [&](FrameId id) {
    return canonical_path.contains(symbols.frames[id].file) && view.place(id).line > 0;
  });
  std::vector<RankedLine> lines;
  for (const auto& [key, group] : groups) {
    if (!is_listed(view.analysis.view(), group.cost)) continue;
    Weight own;
    for (const FrameId id : group.frames) own += charged[id];
    lines.push_back({costs_of(view.analysis, group.cost),
                     {key.first, key.second},
                     name_of(view, group.frames.front()),
                     figure_of(own)});
  }
  std::ranges::stable_sort(lines, std::greater(), [](const RankedLine& line) {
    return std::pair(std::abs(line.with_libraries), std::abs(line.total));
  });
  return lines;
}

}  // namespace emberline
