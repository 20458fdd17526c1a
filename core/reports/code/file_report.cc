#include "core/reports/code/file_report.h"

#include <algorithm>
#include <map>
#include <optional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/reports/code/suspect_moves.h"
#include "core/reports/rows.h"

namespace emberline {
namespace {

/// For each run, the key of each frame that is of interest. A frame may be listed without a key.
template <class Key>
using FrameKeys = PerRun<std::vector<std::pair<FrameId, std::optional<Key>>>>;

/// Returns the cost of the frames that share each key, and leaves out keys without a cost. A frame
/// that both runs have may have another key in each. If a key's frames are exactly one group of
/// `shared`, that group's cost is copied and the tree is not walked.
template <class Key>
std::map<Key, PlacedCost> costs_by_key(const LineView& view, const GroupCosts& shared,
                                       const FrameKeys<Key>& keys) {
  std::map<Key, PlacedCost> sums;
  for (const Run run : runs_of(view.analysis)) {
    boost::unordered_flat_map<Key, std::uint32_t> group_of_key;
    boost::unordered_flat_map<std::uint32_t, Key> key_of_group;
    bool are_the_same = true;
    for (const auto& [id, key] : keys[run]) {
      const std::uint32_t group = shared.group_of[id];
      if (!key || part_of(view.analysis, run, shared.costs[group].total).width() == 0) continue;
      are_the_same &= key_of_group.emplace(group, *key).first->second == *key;
      are_the_same &= group_of_key.emplace(*key, group).first->second == group;
    }
    for (const auto& [id, key] : keys[run])
      are_the_same &= key || !key_of_group.contains(shared.group_of[id]);
    GroupCosts own;
    if (!are_the_same) {
      // This happens, for example, when a formatter has joined two lines. Their totals cannot be
      // added, since a sample may pass through both, so the costs are computed again.
      std::uint32_t count = 1;
      for (auto& [key, group] : group_of_key) group = count++;
      Column<FrameId, std::uint32_t> number(shared.group_of.size());
      for (const auto& [id, key] : keys[run]) {
        if (key && group_of_key.contains(*key)) number[id] = group_of_key.at(*key);
      }
      const auto number_of = [&](FrameId id) { return number[id]; };
      own.costs = costs_by(*view.weights, count, number_of);
      own.repeats = {*view.weights, count, number_of};
    }
    const GroupCosts& groups = are_the_same ? shared : own;
    std::vector<std::pair<Key, std::uint32_t>> in_order(group_of_key.begin(), group_of_key.end());
    std::ranges::sort(in_order);
    for (const auto& [key, group] : in_order) {
      sums.try_emplace(sums.end(), key)
          ->second.add(view.analysis, run, groups.costs[group], groups.repeats[group]);
    }
  }
  std::erase_if(sums, [](const auto& entry) { return entry.second.total.width() == 0; });
  return sums;
}

/// The lines of each of the file's functions: those of its definition if that was found, and else
/// those that the profile mentions.
std::map<FunctionId, LineSpan> spans_of_functions(const Symbols& symbols, const PlacedFile& file,
                                                  Run run) {
  std::map<FunctionId, LineSpan> spans = file.declarations[run];
  for (const auto& [id, place] : file.frames[run]) {
    const Frame& frame = symbols.frames[id];
    if (!place.is_on_line() || frame.file != symbols.function_of(id).file) continue;
    const bool is_declared = file.declarations[run].contains(frame.function);
    if (is_declared && file.may_hide_inlining) continue;
    LineSpan& span =
        spans.try_emplace(frame.function, LineSpan{place.line, place.line}).first->second;
    span.last = std::max(span.last, place.line);
    if (!is_declared) span.first = std::min(span.first, place.line);
  }
  return spans;
}

/// Finds the function around a line without looking at all the functions of the file.
class NestedSpans {
 public:
  explicit NestedSpans(const std::map<FunctionId, LineSpan>& declared) {
    for (const auto& [function, span] : declared) spans_.push_back(span);
    std::ranges::sort(spans_, {}, &LineSpan::first);
    for (const LineSpan& span : spans_) outer_.push_back(reaching(outer_.size(), span.last + 1));
  }

  /// The first line of the span that contains `line` and starts last.
  std::optional<std::int32_t> innermost(std::int32_t line) const {
    const auto after = std::ranges::upper_bound(spans_, line, {}, &LineSpan::first);
    const std::size_t found = reaching(static_cast<std::size_t>(after - spans_.begin()), line);
    return found == 0 ? std::nullopt : std::optional(spans_[found - 1].first);
  }

 private:
  /// The last of the first `count` spans that reaches `line`, counted from 1, or else 0.
  std::size_t reaching(std::size_t count, std::int32_t line) const {
    while (count > 0 && spans_[count - 1].last < line) count = outer_[count - 1];
    return count;
  }

  std::vector<LineSpan> spans_;
  /// For each span, the last earlier one that ends later, counted in the same way.
  std::vector<std::size_t> outer_;
};

/// The cost of the frames whose line lies in another function than their own, by the line that
/// declares that other function.
std::map<std::int32_t, PlacedCost> inlined_costs(const LineView& view, const PlacedFile& file) {
  if (!file.may_hide_inlining) return {};
  const Symbols& symbols = view.analysis.symbols();
  FrameKeys<std::int32_t> keys;
  for (const Run run : runs_of(view.analysis)) {
    const std::map<FunctionId, LineSpan>& declared = file.declarations[run];
    const NestedSpans nested(declared);
    for (const auto& [id, place] : file.frames[run]) {
      const auto own = declared.find(symbols.frames[id].function);
      // A closure whose start is not known lies in the function around it by right.
      const Function& function = symbols.function_of(id);
      const bool may_belong = own != declared.end()
                                  ? own->second.contains(place.line)
                                  : function.file == symbols.frames[id].file &&
                                        SpelledName(symbols.strings[function.name]).is_nested;
      keys[run].emplace_back(
          id, place.is_on_line() && !may_belong ? nested.innermost(place.line) : std::nullopt);
    }
  }
  return costs_by_key(view, *view.by_line(), keys);
}

}  // namespace

std::string function_name(const Analysis& analysis, FrameId frame) {
  const Symbols& symbols = analysis.symbols();
  const std::string_view name = symbols.strings[symbols.function_of(frame).name];
  return name.empty() ? analysis.rows().name(analysis.rows().of(frame)) : std::string(name);
}

FileLines line_costs(const LineView& view, const PlacedFile& file,
                     std::optional<std::int32_t> only_line) {
  // A line, and whether this is about the lines that were removed above it.
  using Key = std::pair<std::int32_t, bool>;
  FrameKeys<Key> keys;
  std::set<std::int32_t> edited;
  std::set<std::int32_t> uncertain = lines_that_may_have_moved(view, file);
  for (const Run run : runs_of(view.analysis)) {
    keys[run].reserve(file.frames[run].size());
    for (const auto& [id, place] : file.frames[run]) {
      const bool is_wanted = place.line > 0 && place.line == only_line.value_or(place.line);
      keys[run].emplace_back(
          id, is_wanted ? std::optional(Key{place.line, !place.is_on_line()}) : std::nullopt);
      // A line that was edited between the two runs is what a comparison is about, and is not
      // stale.
      if (run == Run::main && !file.as_recorded && place.fate == FramePlace::Fate::edited)
        edited.insert(place.line);
      if (place.is_approximate && place.is_on_line()) uncertain.insert(place.line);
    }
  }
  FileLines result;
  const auto costs = costs_by_key(view, *view.by_line(), keys);
  result.lines.reserve(costs.size());
  for (const auto& [key, cost] : costs) {
    const auto [number, is_removed] = key;
    if (!is_listed(view.analysis.view(), cost)) continue;
    const LineCost line{cost.reported(view.analysis), number};
    if (is_removed) {
      result.removed.push_back(line);
    } else {
      result.lines.push_back({line, edited.contains(number), uncertain.contains(number),
                              file.added_lines.contains(number) && cost.total.before == 0});
    }
  }
  return result;
}

std::vector<FunctionCost> function_costs(const LineView& view, const PlacedFile& file) {
  // A function is identified by its name and its declaration, since overloads share a name. It
  // belongs to the file where it is defined, even if some of its frames lie in other files.
  using Key = std::pair<StringId, std::int32_t>;
  const Symbols& symbols = view.analysis.symbols();
  FrameKeys<Key> keys;
  std::map<Key, FunctionCost> functions;
  for (const Run run : runs_of(view.analysis)) {
    const std::map<FunctionId, LineSpan> spans = spans_of_functions(symbols, file, run);
    for (const FrameId id : ids(symbols.frames, 1)) {
      const auto found = spans.find(symbols.frames[id].function);
      if (found == spans.end() || symbols.function_of(id).name == StringId::empty) continue;
      const Key key{symbols.function_of(id).name, found->second.first};
      keys[run].emplace_back(id, key);
      FunctionCost& function = functions[key];
      function.frames.push_back(id);
      function.is_declared |= file.declarations[run].contains(found->first);
      function.last_line = std::max(function.last_line, found->second.last);
    }
  }
  const std::map<std::int32_t, PlacedCost> inlined = inlined_costs(view, file);
  const Rows& rows = view.analysis.rows();
  const auto frame_costs = row_costs(view.analysis);
  std::vector<FunctionCost> result;
  for (const auto& [key, cost] : costs_by_key(view, *view.by_function(), keys)) {
    FunctionCost& function = result.emplace_back(std::move(functions.at(key)));
    const FrameId heaviest = std::ranges::max(
        function.frames, {}, [&](FrameId id) { return (*frame_costs)[rows.of(id)].total.width(); });
    static_cast<Costs&>(function) = cost.reported(view.analysis);
    function.name = function_name(view.analysis, heaviest);
    function.key = rows.key(rows.of(heaviest));
    function.line = key.second;
    if (inlined.contains(function.line))
      function.inlined = figure_of(inlined.at(function.line).total);
  }
  std::ranges::stable_sort(result, {}, &FunctionCost::line);
  return result;
}

}  // namespace emberline
