#include "core/history/line_map.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "core/base/text.h"

namespace emberline {
namespace {

/// Lines are separated by `|`. Each old line's new number, with `*` if it was edited.
std::string moves(std::string before, std::string after) {
  std::ranges::replace(before, '|', '\n');
  std::ranges::replace(after, '|', '\n');
  const LineMap map(before, after);
  std::vector<std::string> targets;
  for (std::int32_t line = 1; map.has(line); ++line) {
    targets.push_back(fmt::format("{}{}", map.current(line), map.is_edited(line) ? "*" : ""));
  }
  return join(targets, " ");
}

TEST_CASE("a line is followed through edits") {
  auto [why, before, after, expected] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"nothing", "a|b|", "a|b|", "1 2"},
          {"an insertion", "a|b", "x|a||b", "2 4"},
          {"a deletion", "a|b|c", "a|c", "1 0 2"},
          {"everything deleted", "a|b", "", "0 0"},
          {"a line moved down", "a|b|c|d", "a|c|b|d", "1 3 2 4"},
          {"a function moved", "f {|x++|}|g {|x++|}", "g {|x++|}|f {|x++|}", "4 5 6 1 2 3"},
          {"a function added above its twin", "f {|x++|}", "g {|x++|}|f {|x++|}", "4 5 6"},
          {"an edit", "a|sum += x[i]|b", "a|sum += y[i]|b", "1 2* 3"},
          {"an edit among insertions", "a|sum += x[i]|b", "a|p()|sum += y[i]|q()|b", "1 3* 5"},
          {"moved and edited", "a|sum += x[i]|b|c", "a|b|sum += x[i] + 1|c", "1 3* 2 4"},
          {"deleted, and another added", "a|sum += x[i]|b|c", "a|b|n = y[i]|c", "1 0 2 4"},
          {"a line written anew", "a|old()|b", "a|fresh = 1|b", "1 2* 3"},
          {"two leftovers amid edits", "a|old()|x = f(y)|b", "a|int z|x = f(y, z)|b", "1 0 3* 4"},
          {"tokens scattered over other lines", "a|c = r.s[i]|b", "a|c++|r.t()|q.s = 1|k[i]++|b",
           "1 0 6"},
          {"other code in its place", "a|old()|b", "a|p = 1|q = 2|b", "1 0 4"},
          {"a line commented out", "a|run(x)|b", "a|// run(x)|b", "1 2* 3"},
          {"indentation and spaces", "if(a){|b=1|}", "if (a) {|\tb = 1|}", "1 2 3"},
          {"a split", "a|call(x, y)|b", "a|call(|x,|y,|)|b", "1 2 6"},
          {"a join", "a|call(x,|y)|b", "a|call(x, y)|b", "1 2 2 3"},
          {"other quotes", "a|say('x')|b", "a|say(\"x\");|b", "1 2 3"},
          {"other line ends", "a\r|b\r|", "a\rb\r", "1 2"},
          {"Latin-1, as an editor decodes it", "caf\xe9()|b", "x|café()|b", "2 3"},
      }));
  CAPTURE(why);
  CHECK(moves(before, after) == expected);
}

TEST_CASE("a change to every line of a long file is followed") {
  const auto [why, before, after, is_edited] =
      GENERATE(table<std::string, std::string, std::string, bool>({
          {"other quotes", "say('line {}')\n", "say(\"line {}\")\n", false},
          {"the same on lines that are all alike", "say('again')\n", "say(\"again\")\n", false},
          {"a renamed variable", "sum += weight(item_{}, scale)\n",
           "total += weight(item_{}, scale)\n", true},
      }));
  CAPTURE(why);
  constexpr std::int32_t kLines = 3000;
  std::string recorded = "start\n";
  std::string current = "new\nstart\n";
  for (int line = 0; line < kLines; ++line) {
    recorded += fmt::format(fmt::runtime(before), line);
    current += fmt::format(fmt::runtime(after), line);
  }
  const LineMap map(recorded, current);
  int followed = 0;
  for (std::int32_t line = 2; line <= kLines + 1; ++line) {
    followed += map.current(line) == line + 1 && map.is_edited(line) == is_edited ? 1 : 0;
  }
  CHECK(followed == kLines);
}

}  // namespace
}  // namespace emberline
