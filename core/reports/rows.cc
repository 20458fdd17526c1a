#include "core/reports/rows.h"

#include <atomic>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/view/frame_matcher.h"

namespace emberline {

Place place_of(const Analysis& analysis, RowId id) {
  const Rows& rows = analysis.rows();
  const Identity& identity = rows.identity(id);
  Place place{.key = rows.key(id),
              .name = rows.name(id),
              .file = std::string(rows.symbols().strings[rows.file(id)]),
              .line = identity.line,
              .row_id = index_of(id)};
  analysis.count_copied_text(place.name.size() + place.file.size());
  if (identity.column != 0) place.column = identity.column;
  if (identity.address != 0) place.address = hex(identity.address);
  return place;
}

std::int64_t figure_of(const Weight& weight) {
  return weight.count == 0 ? weight.value() : weight.value() / weight.count;
}

Costs costs_of(const Analysis& analysis, const Cost& cost, const RepeatCosts& repeats) {
  Costs costs{{figure_of(cost.self), figure_of(cost.total)}};
  if (analysis.weights().has_before()) {
    costs.before = {cost.self.before, cost.total.before};
    costs.after = {cost.self.after, cost.total.after};
  }
  const Noise* const noise = analysis.noise();
  if (noise != nullptr && repeats.total.size() == analysis.weights().repeats().size()) {
    const double threshold = analysis.view().threshold;
    costs.judged = {noise->judge(cost.self, repeats.self, threshold),
                    noise->judge(cost.total, repeats.total, threshold)};
  }
  return costs;
}

std::vector<std::int64_t> repeat_widths(const Analysis& analysis,
                                        std::span<const CallTree::Member> members) {
  std::vector<std::int64_t> widths;
  for (const Weights& repeat : analysis.weights().repeats()) {
    std::int64_t& width = widths.emplace_back();
    for (const CallTree::Member& member : members)
      width += repeat.of_slots(member.slots.first, member.slots.last).width();
  }
  return widths;
}

std::shared_ptr<const RowCosts> row_costs(const Analysis& analysis) {
  return analysis.cached<RowCosts>("costs", [&] {
    const Rows& rows = analysis.rows();
    const FrameTree& tree = analysis.tree();
    // Marks the frames that have any weight, since only they decide whether a row is inlined.
    // `costs_by` calls back from two threads.
    std::vector<std::atomic<bool>> seen(tree.flags.size());
    RowCosts table{costs_by(analysis.weights(), rows.size(), [&](FrameId frame) {
      // Writing each time would pass the cache line back and forth between the threads.
      std::atomic<bool>& mark = seen[index_of(frame)];
      if (!mark.load(std::memory_order_relaxed)) mark.store(true, std::memory_order_relaxed);
      return index_of(rows.of(frame));
    })};
    table.repeats = {analysis.weights(), rows.size(),
                     [&](FrameId frame) { return index_of(rows.of(frame)); }};
    table.inlined.resize(rows.size());
    std::vector<bool> known(rows.size());
    for (const FrameId frame : ids(tree.flags)) {
      if (!seen[index_of(frame)]) continue;
      const std::uint32_t id = index_of(rows.of(frame));
      const bool inlined = (tree.flags[frame] & kInlinedFrame) != 0;
      const Inlining here = inlined ? Inlining::always : Inlining::never;
      table.inlined[id] = !known[id] || table.inlined[id] == here ? here : Inlining::sometimes;
      known[id] = true;
    }
    return table;
  });
}

Row row_of(const Analysis& analysis, const RowCosts& costs, RowId id) {
  return {place_of(analysis, id), costs_of(analysis, costs[id], costs.repeats[index_of(id)]),
          costs.inlined[index_of(id)]};
}

bool is_listed(const View& view, const Cost& cost) {
  const std::int64_t self = cost.self.value();
  const std::int64_t total = cost.total.value();
  if (self == 0 && total == 0) return view.keep_unchanged && cost.total.width() > 0;
  return !view.drop_negative || self > 0 || (self == 0 && total > 0);
}

std::vector<bool> matching_rows(const Rows& rows, const Search& search) {
  // Compile the regex as it was typed first, so that an error does not quote the `(?i)` prefix.
  if (search.regex) Regex::unless_empty(search.text, "search.text");
  const std::string pattern = search.regex ? search.text : Regex::escape(search.text);
  const std::string cased = (search.match_case ? "" : "(?i)") + pattern;
  FrameMatcher matcher(rows.symbols(), cased, "search.text");
  const Regex regex(cased, "search.text");
  const auto found = [&](StringId text) { return text != StringId::empty && matcher.text(text); };
  std::vector<bool> matches(rows.size());
  for (const RowId id : rows.all()) {
    const Identity& identity = rows.identity(id);
    // A row without a function is shown under a name that is not among the profile's strings.
    const bool by_name =
        identity.name == StringId::empty ? regex.found_in(rows.name(id)) : found(identity.name);
    matches[index_of(id)] = (by_name || found(rows.file(id)) || found(identity.binary)) &&
                            (!search.key || rows.key(id) == *search.key);
  }
  return matches;
}

std::string search_key(const Search& search) {
  return (search.key ? std::to_string(*search.key) : "") + (search.regex ? "r" : "t") +
         (search.match_case ? "c" : "i") + search.text;
}

}  // namespace emberline
