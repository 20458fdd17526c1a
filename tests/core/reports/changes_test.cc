#include "core/reports/changes.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/load/combine.h"
#include "core/model/profile_builder.h"
#include "core/model/sample_worth.h"
#include "core/reports/boxes.h"
#include "core/reports/change_text.h"
#include "core/reports/code/gate.h"
#include "core/reports/function_search.h"
#include "core/reports/graph.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

/// Each side is its runs, apart by ` / `, in the notation of `profile_of`.
std::shared_ptr<const Profile> comparison_of(const std::string& before, const std::string& after,
                                             bool normalize = false) {
  const auto runs_of_side = [](const std::string& side) {
    std::vector<NamedProfile> runs;
    for (const std::string_view run : split(side, '/'))
      runs.push_back({"run", *profile_of(trim(run)), MemoryClaim(Limits{})});
    return runs;
  };
  LoadRequest request;
  request.options.as_runs = true;
  request.options.normalize = normalize;
  Warnings warnings;
  return std::make_shared<const Profile>(
      combine(runs_of_side(after), runs_of_side(before), request, warnings, {}));
}

/// `+a -b`, with `*` after a function whose callees count.
std::string culprits_as_text(const Changes& changes) {
  std::vector<std::string> names;
  for (const auto* list : {&changes.grew, &changes.shrank}) {
    for (const FunctionChange& one : *list)
      names.push_back((one.change > 0 ? "+" : "-") + one.name + (one.with_callees ? "*" : ""));
  }
  return join(names, " ");
}

TEST_CASE("a function's verdict allows for samples, speed and the spread between runs") {
  auto [why, before, after,
        verdict] = GENERATE(table<std::string, std::string, std::string, Verdict>({
      {"a large change", "a 1000, b 9000", "a 1500, b 9000", Verdict::changed},
      {"a new function", "b 900", "a 20, b 900", Verdict::changed},
      {"the same ratio in few samples", "a 10, b 90", "a 15, b 90", Verdict::too_few},
      {"sampling noise", "a 1000, b 9000", "a 1100, b 9000", Verdict::noise},
      {"sure, but under the threshold", "a 900000, b 9000000", "a 936000, b 9000000",
       Verdict::noise},
      {"all is 12% slower", "a 90000, b 900000", "a 100800, b 1008000", Verdict::noise},
      {"only it is 12% slower", "a 90000, b 900000", "a 100800, b 900000", Verdict::changed},
      {"all is 40% slower", "a 1000, b 9000", "a 1400, b 12600", Verdict::changed},
      {"another function got much faster", "a 90000, b 900000", "a 90000, b 90000", Verdict::noise},
      {"steady runs", "a 1000, b 9000 / a 1010, b 9000 / a 990, b 9000",
       "a 1300, b 9000 / a 1310, b 9000 / a 1290, b 9000", Verdict::changed},
      {"the same means from wild runs", "a 1000, b 9000 / a 500, b 9000 / a 1500, b 9000",
       "a 1300, b 9000 / a 700, b 9000 / a 1900, b 9000", Verdict::noise},
      {"one run is taken to vary as the others do",
       "a 1000, b 9000 / a 500, b 9000 / a 1500, b 9000", "a 1600, b 9000", Verdict::noise},
  }));
  CAPTURE(why);
  const Analyzer analyzer(comparison_of(before, after));
  const Analysis analysis(analyzer, view_of(""));
  const Row row = find_functions(analysis, "a", false).at(0);
  CHECK(row.judged->total.verdict == verdict);
  CHECK(row.judged->total.low <= row.total);
  CHECK(row.total <= row.judged->total.high);
}

TEST_CASE("every report gives the same samples the same verdict") {
  const Analyzer analyzer(comparison_of("m@1 a@2 500, m@3 b@4 900 / m@1 a@2 700, m@3 b@4 920",
                                        "m@1 a@2 900, m@3 b@4 910 / m@1 a@2 1300, m@3 b@4 890"));
  const Analysis analysis(analyzer, view_of(""));
  const auto interval = [](const Judgement& judged) { return std::pair(judged.low, judged.high); };
  const Row row = find_functions(analysis, "a", false).at(0);
  const auto expected = interval(row.judged->total);
  CHECK(interval(row.judged->self) == expected);
  CHECK(interval(line_costs(analysis, {"a.c"}).at(0).judged->total) == expected);
  CHECK(interval(line_costs(analysis, {"a.c"}).at(1).judged->self) == expected);
  CHECK(interval(peek(analysis, "^a$").rows.at(0).judged->total) == expected);
  CHECK(interval(box_details(analysis, {.pivot = row.key}).judged->self) == expected);
  const Analysis inverted(analyzer, view_of(R"("invert":true)"));
  CHECK(interval(box_details(inverted, {.path = {row.key}}).judged->self) == expected);
  CHECK(interval(*summarize({analyzer, view_of(R"("focus":"^a$")")}).whole) == expected);
  const Flame drawn = flame(analysis, {});
  // The boxes are the root, m, b and a, which is the narrower.
  CHECK(std::pair(drawn.boxes.low->at(3), drawn.boxes.high->at(3)) == expected);
}

TEST_CASE("each side is the exact mean of its runs") {
  const Analyzer analyzer(comparison_of("a 10 / a 10 / a 11", "a 20 / a 21"));
  const Summary summary = summarize({analyzer, {}});
  CHECK(summary.scale == 6);
  CHECK(std::tuple(summary.total, summary.whole->before, summary.whole->after) ==
        std::tuple(62, 62, 123));
  CHECK_THAT(summary.whole->sentence,
             Catch::StartsWith("Samples rose from 10.3 to 20.5 (+98.4%)") &&
                 Catch::EndsWith("(runs: 3 before, 2 after)."));
}

TEST_CASE("normalizing keeps the true number of samples") {
  const Analyzer analyzer(comparison_of("a 1000, b 9000", "a 3, b 7", true));
  const Row row = find_functions({analyzer, view_of("")}, "a", false).at(0);
  CHECK(row.total == 2000);
  CHECK(row.judged->total.verdict != Verdict::changed);
}

TEST_CASE("the innermost function that changed is blamed, and cost that moved is no change") {
  std::string spread_before = "m b 9000";
  std::string spread_after = spread_before;
  for (int leaf = 0; leaf < 100; ++leaf) {
    spread_before += fmt::format(", m a x{} 10", leaf);
    spread_after += fmt::format(", m a x{} 16", leaf);
  }
  auto [why, before, after,
        expected] = GENERATE_COPY(table<std::string, std::string, std::string, std::string>({
      {"not its callers", "m p a 900, m b 9000", "m p a 1900, m b 9000", "+a"},
      {"both ways", "m a 900, m b 2000, m c 9000", "m a 1900, m b 900, m c 9000", "+a -b"},
      {"many small callees", spread_before, spread_after, "+a*"},
      {"a new function", "m 90, m b 9000", "m 90, m n 900, m b 9000", "+n"},
      {"a new function without callers", "b 9000", "n 900, b 9000", "+n"},
      {"renamed", "m old x 900, m old 900, m b 9000", "m new x 900, m new 900, m b 9000", ""},
      {"renamed without callers", "old 900, b 9000", "new 900, b 9000", ""},
      {"inlined", "m a 100, m a x 900, m b 9000", "m a 1000, m b 9000", ""},
      {"split", "m a 1000, m b 9000", "m a 100, m a x 900, m b 9000", ""},
      {"under 1%", "m a 20, m b 90000", "m a 200, m b 90000", ""},
      {"the user's function answers for its library", "m a L@lib.c:1 900, m b 9000",
       "m a L@lib.c:1 1900, m b 9000", "+a"},
      {"a library on a thread of its own", "L@lib.c:1 900, m b 9000", "L@lib.c:1 1900, m b 9000",
       "+L"},
      {"built in another folder", "m@x.c:1 a@x.c:2 900, m@x.c:3 9000", "m a 1900, m 9000", "+a"},
  }));
  CAPTURE(why);
  const Analyzer analyzer(comparison_of(before, after));
  const OwnFiles own{*analyzer.profile().symbols.strings.find("a.c")};
  CHECK(culprits_as_text(find_changes({analyzer, {}}, own)) == expected);
}

TEST_CASE("only true counts give a sample's worth") {
  const auto worth_of = [](const std::vector<Metric>& metrics,
                           const std::vector<std::vector<std::int64_t>>& samples) {
    ProfileBuilder out;
    for (const Metric& metric : metrics) out.add_metric(metric);
    for (const auto& values : samples) out.add_sample(StackId::empty, values);
    return sample_worth(std::move(out).finish(), metrics.size() - 1);
  };
  const Metric samples{"samples", "count"};
  const Metric cpu{"cpu", "nanoseconds"};
  CHECK(worth_of({samples}, {{3}, {50000}}) == 1);
  CHECK(worth_of({samples, cpu}, {{3, 30}, {1, 10}}) == 10);
  // One long sample makes the whole less certain.
  CHECK(worth_of({samples, cpu}, {{9, 90}, {1, 90}}) == 50);
  CHECK(worth_of({samples, cpu}, {{1, 10}, {0, 900}}) == 0);
  CHECK(worth_of({cpu}, {{10}, {20}}) == 0);
  CHECK(worth_of({samples, {"alloc_space", "bytes"}}, {{1, 512}}) == 0);
  CHECK(worth_of({{"samples", "count", 10}}, {{25}}) == 0);
  // Folded stacks may hold perf's periods, which are all the same or not.
  CHECK(worth_of({samples}, {{1}, {87654321}}) == 0);
  std::vector<std::vector<std::int64_t>> periods;
  for (std::int64_t count = 1; count <= 20; ++count) periods.push_back({count * 250'000});
  CHECK(worth_of({samples}, periods) == 250'000);
}

TEST_CASE("a metric without counts gets a threshold, and says so") {
  const Analyzer analyzer(comparison_of("a 1000001, b 90000007", "a 1060001, b 90000007"));
  const Analysis analysis(analyzer, view_of(""));
  CHECK(culprits_as_text(find_changes(analysis, {})) == "+a");
  CHECK(culprits_as_text(find_changes({analyzer, view_of(R"("threshold":7)")}, {})).empty());
  CHECK_FALSE(summarize(analysis).whole->has_counts);
  CHECK_THAT(describe_method(analysis), Catch::Contains("no sample counts, so only a threshold"));
}

TEST_CASE("a budget is growth, a share or an amount") {
  CHECK(parse_budget("operator==+20%").function == "operator=");
  CHECK(parse_budget("f=+20%").kind == Budget::Kind::growth);
  CHECK(parse_budget("f=1.5%").kind == Budget::Kind::share);
  CHECK(parse_budget("f=200 ms").unit == "ms");
  for (const char* bad : {"f", "=5%", "f=", "f=-1", "f=+5ms", "f=5 apples", "f=nan"})
    CHECK_THAT(error_of([&] { parse_budget(bad); }), Catch::StartsWith("budget: expected NAME="));
}

TEST_CASE("a function is found by its whole name before any part of one") {
  const Analyzer analyzer(
      profile_of("app.parse 1, app.parse_all 5, lib.Reader.read 2, read 3, x.(*T).M 1"));
  const Analysis analysis(analyzer, view_of(""));
  const auto found = [&](std::string_view name, bool loosely = true) {
    std::vector<std::string> names;
    for (const Row& row : find_functions(analysis, name, loosely)) names.push_back(row.name);
    return join(names, " ");
  };
  CHECK(found("read") == "read");
  CHECK(found("parse") == "app.parse");
  CHECK(found("T.M") == "x.(*T).M");
  CHECK(found("lib.Rea…") == "lib.Reader.read");
  CHECK(found("PARS") == "app.parse_all app.parse");
  CHECK(found("PARS", false).empty());
}

}  // namespace
}  // namespace emberline::test
