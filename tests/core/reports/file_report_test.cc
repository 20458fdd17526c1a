#include "core/reports/code/file_report.h"

#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <rapidcheck/catch.h>

#include "core/base/text.h"
#include "core/reports/code/calls.h"
#include "tests/support/views.h"

namespace emberline {
namespace {

using TextLines = std::vector<std::string>;

/// `a.c` of a profile, with its text before and after some edits.
struct Subject {
  Subject(const std::string& stacks, const std::string& before, const std::string& after,
          const View& options = {})
      : profile(test::profile_of(stacks)),
        analyzer(profile),
        view(Analysis(analyzer, options), {}),
        edited(profile, before, after),
        file(edited.file()) {}
  explicit Subject(const std::string& stacks, const View& options = {})
      : Subject(stacks, std::string(20, '\n'), std::string(20, '\n'), options) {}

  /// A line is marked `*` if it was edited, and `?` if it is uncertain. Removed lines follow, with
  /// `-`.
  std::string lines() const {
    TextLines all;
    const FileLines costs = line_costs(view, file);
    for (const CurrentLineCost& line : costs.lines) {
      all.push_back(fmt::format("{}={}/{}{}{}", line.line, line.self, line.total,
                                line.stale ? "*" : "", line.uncertain ? "?" : ""));
    }
    for (const LineCost& line : costs.removed)
      all.push_back(fmt::format("-{}={}/{}", line.line, line.self, line.total));
    return join(all, " ");
  }

  std::string path(std::int32_t line) const {
    const Rows& rows = view.analysis.rows();
    TextLines names;
    for (const FrameKey key : call_path_to(view, file, line)) {
      for (const RowId row : rows.all()) {
        if (rows.key(row) == key) names.push_back(rows.name(row));
      }
    }
    return join(names, " ");
  }

  std::string text_of(const std::vector<CallEnd>& ends) const {
    TextLines all;
    for (const CallEnd& end : ends) {
      all.push_back(
          fmt::format("{}@{}={}", end.name, profile->symbols.frames[end.frame].line, end.cost));
    }
    return join(all, " ");
  }

  std::shared_ptr<const Profile> profile;
  Analyzer analyzer;
  LineView view;
  test::EditedCode edited;
  const PlacedFile& file;
};

/// A line of a made-up program, and the line of the original that it still is, or 0.
using Tagged = std::pair<std::string, std::int32_t>;

int below(std::size_t count) {
  return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(count)));
}

/// Functions whose statements are their own, but for a block that they all repeat.
std::vector<Tagged> make_program() {
  std::vector<Tagged> program;
  const auto add = [&](const std::string& text) { program.emplace_back(text, program.size() + 1); };
  for (int functions = 1 + below(6); functions > 0; --functions) {
    add(fmt::format("func function_number_{}() {{", program.size()));
    for (int statements = 1 + below(6); statements > 0; --statements) {
      add(fmt::format("  value{0} := compute_something_{0}(input)", program.size()));
      if (below(3) > 0) continue;
      for (const char* line : {"  if err != nil {", "    return err", "  }"}) add(line);
    }
    add("}");
    add("");
  }
  return program;
}

/// Edits whole statements, each with the repeated lines that follow it. Were repeated lines moved
/// on their own, nothing could tell which went where.
void edit(std::vector<Tagged>& program, int serial) {
  const auto statement = [&] {
    auto at = program.begin() + below(program.size() + 1);
    while (at != program.end() && at->first.find('_') == std::string::npos) ++at;
    return at;
  };
  std::array at = {statement(), statement(), statement()};
  std::ranges::sort(at);
  switch (below(5)) {
    case 0:
      program.insert(at[0], {fmt::format("  new_line_{}()", serial), 0});
      break;
    case 1:
      program.erase(at[0], at[1]);
      break;
    case 2:
      std::rotate(at[0], at[1], at[2]);
      break;
    case 3:
      for (auto line = at[0]; line != at[1]; ++line) line->first.insert(0, "\t");
      break;
    default:
      if (at[0] != program.end() &&
          (at[0] + 1 == program.end() || at[0][1].first.find('_') != std::string::npos)) {
        *at[0] = {at[0]->first + " + 1", 0};
      }
  }
}

std::string text_of(const std::vector<Tagged>& program) {
  std::string text;
  for (const auto& [line, origin] : program) text += line + "\n";
  return text;
}

TEST_CASE("costs follow random edits") {
  rc::prop("each untouched line keeps its cost", [] {
    std::vector<Tagged> program = make_program();
    const std::string before = text_of(program);
    TextLines stacks;
    for (const auto& [text, line] : program) stacks.push_back(fmt::format("f@{0} {0}", line));
    for (int edits = below(8); edits > 0; --edits) edit(program, edits);

    const Subject subject(join(stacks, ","), before, text_of(program));
    std::map<std::int32_t, std::int64_t> costs;
    for (const CurrentLineCost& line : line_costs(subject.view, subject.file).lines) {
      RC_ASSERT(line.line >= 1 && static_cast<std::size_t>(line.line) <= program.size());
      if (!line.stale) costs[line.line] = line.self;
    }
    for (std::int32_t line = 1; const auto& [text, origin] : program) {
      if (origin != 0 && !trim(text).empty()) RC_ASSERT(costs[line] == origin);
      ++line;
    }
  });
}

TEST_CASE("a file's lines") {
  auto [why, stacks, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"recursion counts once", "w@7 w@7 w@9 4, w@7 1", "7=1/5 9=4/4"},
      {"line 0 and lines past the end", "f@3 g@0 h@21 2", "3=0/2"},
      {"another file", "f@3 g@b.c:3 2", "3=0/2"},
      {"a change", "f@3 -5, f@3 2, f@4 -5, f@4 3", "3=-3/-3 4=-2/-2"},
      {"one function for another", "f@3 -5, g@8 5", "3=-5/-5 8=5/5"},
  }));
  CAPTURE(why);
  CHECK(Subject(stacks).lines() == expected);
}

TEST_CASE("lines that were joined count a sample once") {
  CHECK(Subject("p@1 q@2 3, p@1 1", "f(x,\ng(y))", "f(x, g(y))").lines() == "1=4/4");
}

TEST_CASE("without a history, a function's lines are found from its name and its calls") {
  const std::string main = "int main() {\n  setup();\n  run();\n}\n";
  const std::string run = "void run() {\n  int a = 1;\n  int b = 2;\n  int c = 3;\n}\n";
  const auto [why, text, expected] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"the text that ran", main + run, "2=0/1 3=0/5 6=2/2 8=3/3"},
      {"both have moved", "// a\n// b\n" + main + run, "4=0/1? 5=0/5? 8=2/2? 10=3/3?"},
      {"one has shrunk", main + "void run() {\n}\n", "2=0/1? 3=0/5?"},
  }));
  CAPTURE(why);
  CHECK(Subject("main@2 setup@b.c:1 1, main@3 run@6 2, main@3 run@8 3", text, text).lines() ==
        expected);
}

TEST_CASE("the cost of lines that are gone is kept apart from the line that follows them") {
  CHECK(Subject("f@1 1, f@2 2, f@3 4, f@4 8", "one()\ntwo()\nthree()\nfour()\n", "one()\nfour()\n")
            .lines() == "1=1/1 2=8/8 -2=6/6");
}

TEST_CASE("a line's callers and callees") {
  const Subject subject("a@1 w@7 w@7 x@12 4, b@2 w@7 y@15 9, a@1 w@8 z@17 1");
  CHECK(subject.text_of(callers_of(subject.view, subject.file, 7)) == "b@2=9 a@1=4 w@7=4");
  CHECK(subject.text_of(callees_of(subject.view, subject.file, 7)) == "y@15=9 w@7=4 x@12=4");
}

TEST_CASE("the call path to a line is its heaviest") {
  const std::string stacks = "a@1 f@7 g@12 3, a@2 f@7 3, b@4 f@7 5, b@4 f@9 g@12 9";
  CHECK(Subject(stacks).path(7) == "a f");
  CHECK(Subject(stacks).path(8) == "b f");
  CHECK(Subject(stacks).path(19).empty());
  CHECK(Subject(stacks, {.invert = true}).path(9) == "g f");
}

TEST_CASE("a function without a start line is found by its name") {
  const std::string text = "def walk(n):\n  if n:\n    log(walk)\n    walk(n - 1)\n";
  const Subject subject("walk@4 walk@4 2", text, "\n" + text);
  const auto functions = function_costs(subject.view, subject.file);
  REQUIRE(functions.size() == 1);
  CHECK(std::pair(functions[0].line, functions[0].total) ==
        std::pair<std::int32_t, std::int64_t>(2, 2));
}

TEST_CASE("numbers are printed as the extension prints them") {
  const auto cases = boost::json::parse(test::read_whole(test::testdata("number-formats.json")));
  for (boost::json::value entry : cases.at("values").as_array()) {
    boost::json::object& row = entry.as_object();
    row.insert({{"scale", 1}, {"divideBy", 1}, {"printIn", ""}});
    const CostText text({.unit = row["unit"].as_string().c_str(), .scale = row["scale"].as_int64()},
                        {.unit = row["printIn"].as_string().c_str(),
                         .divide_by = row["divideBy"].to_number<double>()});
    CHECK(text.value(row["value"].as_int64()) == row["text"].as_string().c_str());
  }
  for (const boost::json::value& row : cases.at("percentages").as_array()) {
    const CostText text({.total = row.at("total").as_int64()}, {});
    CHECK(text.percent(row.at("value").as_int64()) == row.at("text").as_string().c_str());
  }
}

}  // namespace
}  // namespace emberline
