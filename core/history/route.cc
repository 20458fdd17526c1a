#include "core/history/route.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/history/words.h"
#include "core/io/text_file.h"

namespace emberline {
namespace {

/// Counts the lines that say something, unlike `}` or `else`, and those of them that were kept.
struct KeptShare {
  void add(std::string_view code, LineMap::Target target) {
    constexpr std::ptrdiff_t kFewestLetters = 5;
    const std::ptrdiff_t letters = std::ranges::count_if(code, is_word_byte);
    if (letters < kFewestLetters) return;
    // A long line is less likely to be the same by chance.
    all += letters;
    if (target.line != 0 && !target.edited) kept += letters;
  }
  bool is_most() const { return 2 * kept > all; }

  std::ptrdiff_t all = 0;
  std::ptrdiff_t kept = 0;
};

std::string_view text_of_lines(std::string_view text, LineSpan span) {
  const std::vector<std::string_view> lines = split_lines(text);
  return {lines[span.first - 1].begin(), lines[span.last - 1].end()};
}

}  // namespace

Route::Route(std::string_view recorded, std::string_view current, std::string_view path)
    : map_(recorded, current), covered_{1, map_.recorded_lines()} {
  if (!map_.differs()) return;
  const Outline before(recorded, path);
  const Outline after(current, path);
  const auto kept_of = [&](LineSpan span) {
    KeptShare share;
    for (std::int32_t line = span.first; line <= span.last; ++line)
      share.add(before.code(line), to(line));
    return share;
  };
  keeps_most_ = kept_of(covered_).is_most();
  std::vector<DeclaredFunction> departed;
  for (const auto& [word, lines] : before.declarations()) {
    if (after.declarations_of(word).size() >= lines.size()) continue;
    for (const std::int32_t line : lines) {
      // A function that was only renamed has kept its body.
      const LineSpan block = before.block(line);
      const bool is_renamed = to(line).line != 0 && kept_of(block).is_most();
      const bool is_inlined = kept_of({line + 1, block.last}).is_most();
      if (!is_renamed && !is_inlined && !after.declares(to(line).line, word)) {
        departed.push_back({std::string(word), block});
      }
    }
  }
  for (const DeclaredFunction& function : departed)
    survivors_.merge(find_survivors(before, function.lines));
  if (const std::vector<std::int32_t> strays = find_strays(before, after); !strays.empty()) {
    std::ranges::set_difference(strays, find_survivors(before, {strays.front() - 1, strays.back()}),
                                std::inserter(strays_, strays_.end()));
  }
  departed_ = std::move(departed);
}

/// The lines, in order, that lead from a function which is still there into another. A new function
/// that the first one calls does not count, since it has been extracted from it.
std::vector<std::int32_t> Route::find_strays(const Outline& before, const Outline& after) const {
  struct Declared {
    std::string_view word;
    LineSpan after;
    /// Empty if the function is new.
    LineSpan before;
  };
  std::map<std::int32_t, Declared> by_new_line;
  for (const auto& [word, lines] : after.declarations()) {
    for (const std::int32_t line : lines) by_new_line[line] = {word, after.block(line)};
  }
  std::map<std::int32_t, const Declared*> by_old_line;
  for (const auto& [word, lines] : before.declarations()) {
    for (const std::int32_t line : lines) {
      const auto kept = by_new_line.find(to(line).line);
      if (kept == by_new_line.end()) continue;
      kept->second.before = before.block(line);
      by_old_line[line] = &kept->second;
    }
  }
  // For each line, the innermost function. An inner one starts later, and so overwrites.
  std::vector<const Declared*> of_old_line(before.size() + 1);
  std::vector<const Declared*> of_new_line(after.size() + 1);
  // Two old declarations can lead to one new line, so `one->before` may be the other's block.
  for (const auto& [line, one] : by_old_line)
    std::fill(&of_old_line[line], &of_old_line[before.block(line).last] + 1, one);
  for (const auto& [line, one] : by_new_line)
    std::fill(&of_new_line[line], &of_new_line[one.after.last] + 1, &one);

  const auto is_extracted = [&](const Declared& from, const Declared& into) {
    return into.before.first == 0 &&
           std::ranges::any_of(std::views::iota(from.after.first, from.after.last + 1),
                               [&](std::int32_t line) { return after.names(line, into.word); });
  };
  std::vector<std::int32_t> strays;
  for (std::int32_t line = 1; line <= before.size(); ++line) {
    const Declared* const from = of_old_line[line];
    const Declared* const into = of_new_line[to(line).line];
    if (from != nullptr && into != nullptr && !from->after.contains(to(line).line) &&
        !into->before.contains(line) && !is_extracted(*from, *into))
      strays.push_back(line);
  }
  return strays;
}

/// Part of a function may have been merged into another. That shows by a line which is too long to
/// be the same by chance, and takes in the lines that have stayed next to it.
std::set<std::int32_t> Route::find_survivors(const Outline& before, LineSpan lines) const {
  std::set<std::int32_t> survivors;
  constexpr std::ptrdiff_t kDistinctiveLength = 20;
  const auto is_kept = [&](std::int32_t line) {
    return lines.contains(line) && to(line).line != 0 && !to(line).edited;
  };
  for (std::int32_t line = lines.first + 1; line <= lines.last; ++line) {
    if (!is_kept(line) || survivors.contains(line) ||
        std::ranges::count_if(before.code(line), is_word_byte) < kDistinctiveLength)
      continue;
    for (const std::int32_t step : {-1, 1}) {
      for (std::int32_t next = line; is_kept(next) && to(next).line - to(line).line == next - line;
           next += step) {
        survivors.insert(next);
      }
    }
  }
  return survivors;
}

std::optional<Route> Route::of_function(std::string_view recorded, const DeclaredFunction& function,
                                        std::string_view other, const Outline& other_outline) {
  const std::string_view body = text_of_lines(recorded, function.lines);
  std::optional<Route> best;
  std::ptrdiff_t most_kept = 0;
  for (const std::int32_t line : other_outline.declarations_of(function.word)) {
    Route route(LineMap(body, text_of_lines(other, other_outline.block(line))), function.lines,
                line);
    KeptShare share;
    std::int32_t number = function.lines.first;
    for (const std::string_view code : split_lines(body)) share.add(code, route.to(number++));
    if (!share.is_most() || share.kept <= most_kept) continue;
    most_kept = share.kept;
    best = std::move(route);
  }
  return best;
}

LineMap::Target Route::to(std::int32_t line) const {
  if (!covers(line) || strays_.contains(line) || departed_at(line) != nullptr) return {};
  const std::int32_t within = line - covered_.first + 1;
  if (map_.current(within) == 0) return {};
  return {map_.current(within) + first_target_ - 1, map_.is_edited(within)};
}

std::int32_t Route::place_of_removed(std::int32_t line) const {
  std::int32_t above = std::min(line - 1, covered_.last);
  while (covers(above) && to(above).line == 0) --above;
  const std::int32_t below = covers(above) ? to(above).line + 1 : first_target_;
  return std::clamp(below, 1, std::max(1, map_.current_lines() + first_target_ - 1));
}

const DeclaredFunction* Route::departed_at(std::int32_t line) const {
  if (survivors_.contains(line)) return nullptr;
  const DeclaredFunction* innermost = nullptr;
  for (const DeclaredFunction& function : departed_) {
    if (function.lines.contains(line) &&
        (innermost == nullptr || function.lines.first > innermost->lines.first)) {
      innermost = &function;
    }
  }
  return innermost;
}

}  // namespace emberline
