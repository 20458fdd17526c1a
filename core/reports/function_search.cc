#include "core/reports/function_search.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/reports/rows.h"

namespace emberline {

std::vector<Row> find_functions(const Analysis& analysis, std::string_view name, bool loosely) {
  constexpr std::string_view kEllipsis = "…";
  const std::string lower = to_lower(name);
  const auto ends_in_name = [&](const std::string& whole) {
    return whole.size() > name.size() && whole.ends_with(name) &&
           std::string_view("./:#!$ ").find(whole[whole.size() - name.size() - 1]) != npos;
  };
  const std::array<std::function<bool(const std::string&)>, 4> rules{
      [&](const std::string& whole) { return whole == name || printable(whole) == name; },
      [&](const std::string& whole) {
        return name.ends_with(kEllipsis) &&
               printable(whole).starts_with(name.substr(0, name.size() - kEllipsis.size()));
      },
      [&](const std::string& whole) {
        // People write Go's `(*Index).Add` as `Index.Add`.
        std::string plain = whole;
        std::erase_if(plain, [](char c) { return c == '(' || c == '*' || c == ')'; });
        return ends_in_name(whole) || ends_in_name(plain);
      },
      [&](const std::string& whole) { return loosely && to_lower(whole).find(lower) != npos; }};
  const auto costs = row_costs(analysis);
  std::vector<Row> found;
  for (const auto& rule : rules) {
    for (const RowId id : analysis.rows().all()) {
      if ((*costs)[id].total.width() > 0 && rule(analysis.rows().name(id)))
        found.push_back(row_of(analysis, *costs, id));
    }
    if (!found.empty()) break;
  }
  std::ranges::stable_sort(found, std::greater(), [&](const Row& row) {
    return (*costs)[RowId{row.row_id}].total.width();
  });
  return found;
}

std::vector<std::string> describe_namesakes(const Analysis& analysis) {
  constexpr std::size_t kMostNamed = 3;
  if (analysis.view().granularity != Granularity::functions) return {};
  const Symbols& symbols = analysis.symbols();
  const auto costs = row_costs(analysis);
  const std::int64_t least = analysis.weights().total(NodeId::root).width() / 100;
  const auto is_named_and_large = [&](RowId id) {
    return analysis.rows().identity(id).name != StringId::empty &&
           (*costs)[id].total.width() > least;
  };
  using Definition = std::pair<StringId, std::int32_t>;
  const auto definition_of = [&](FrameId id) {
    return Definition(symbols.function_of(id).file, symbols.function_of(id).start_line);
  };
  // Most profiles have no namesakes, and are spared a pass over the tree.
  const bool may_have_any =
      std::ranges::any_of(std::views::iota(1U, ids(symbols.frames).last), [&](std::uint32_t frame) {
        const RowId id = analysis.rows().of(FrameId{frame});
        return is_named_and_large(id) &&
               definition_of(FrameId{frame}) != definition_of(analysis.rows().example(id));
      });
  if (!may_have_any) return {};

  const std::vector<Cost> of_frames =
      costs_by(analysis.weights(), symbols.frames.size(), [](FrameId id) { return index_of(id); });
  // The baseline of a comparison may have the same function elsewhere, so it does not count.
  std::map<RowId, std::map<Definition, std::int64_t>> rows;
  for (const FrameId id : ids(symbols.frames, 1)) {
    const std::int64_t cost = of_frames[index_of(id)].total.after;
    const Definition definition = definition_of(id);
    if (cost > 0 && definition.first != StringId::empty &&
        is_named_and_large(analysis.rows().of(id)))
      rows[analysis.rows().of(id)][definition] += cost;
  }
  std::multimap<std::int64_t, std::string, std::greater<>> sentences;
  for (const auto& [id, definitions] : rows) {
    if (definitions.size() < 2) continue;
    std::multimap<std::int64_t, Definition, std::greater<>> heaviest;
    for (const auto& [definition, cost] : definitions) heaviest.emplace(cost, definition);
    // One that has next to nothing of the row misleads nobody.
    if (std::next(heaviest.begin())->first < heaviest.begin()->first / 20) continue;
    std::vector<std::string> places;
    for (const auto& [file, line] : heaviest | std::views::values | std::views::take(kMostNamed))
      places.push_back(std::string(base_name(symbols.strings[file])) +
                       (line == 0 ? "" : fmt::format(":{}", line)));
    sentences.emplace(
        (*costs)[id].self.width(),
        fmt::format("{} is {} functions of that name together ({}{})",
                    quoted_excerpt(analysis.rows().name(id)), definitions.size(),
                    join(places, ", "), definitions.size() > kMostNamed ? ", …" : ""));
  }
  const auto texts = sentences | std::views::values;
  return {texts.begin(), texts.end()};
}

}  // namespace emberline
