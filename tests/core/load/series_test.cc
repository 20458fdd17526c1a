#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/load/load.h"
#include "core/reports/code/leaks.h"
#include "core/reports/timeline.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

TEST_CASE("a line's trend") {
  using enum Trend;
  const std::vector<std::tuple<std::string, std::vector<std::int64_t>, Trend>> cases{
      {"a leak", {10, 20, 30}, growing},
      {"a leak under garbage", {100, 260, 220, 390, 350, 500}, growing},
      {"a list that doubles", {10, 20, 20, 40, 40, 40, 40, 80}, growing},
      {"a leak that starts late", {0, 0, 0, 0, 10, 20}, growing},
      {"a leak under a spike", {10, 20, 30, 900, 50, 60, 70}, growing},
      {"a saw that ends high", {10, 50, 90, 10, 40, 70}, churns},
      {"one step", {10, 40, 40}, grew_once},
      {"one step at the end", {10, 10, 40}, grew_once},
      {"one step, and a trickle", {10, 1000, 1001, 1002}, grew_once},
      {"a cache that fills", {10, 20, 30, 30, 30, 30}, grew_once},
      {"a saw", {10, 90, 12, 80, 14}, churns},
      {"a spike", {10, 90, 10}, churns},
      {"noise", {1000, 1005, 1011}, steady},
      {"shrinking", {30, 20, 10}, steady},
      {"nothing", {0, 0, 0}, steady},
  };
  for (const auto& [why, held, trend] : cases) {
    CAPTURE(why);
    CHECK(growth_of(held, 0).trend == trend);
  }
  CHECK(growth_of(std::vector<std::int64_t>{0, 0, 0}, 500).trend == churns);
  CHECK(growth_of(std::vector<std::int64_t>{10, 20, 35}, 0).amount == 25);
}

/// A heap profile in Go's text form. `leak` allocates in a library.
std::string heap_text(int leaked, int cached, int churned) {
  const auto record = [](int in_use, int allocated, const std::string& frames) {
    return fmt::format("{}: {} [1: {}] @ 0x1\n{}\n", in_use > 0 ? 1 : 0, in_use, allocated, frames);
  };
  return "heap profile: 0: 1 [3: 2] @ heap/2\n" +
         record(leaked, leaked, "#\t0x1\tgrow+0x1\t/lib/list.go:9\n#\t0x2\tleak+0x1\ta.c:1\n") +
         record(cached, cached + 1, "#\t0x3\tcache+0x1\ta.c:2\n") +
         record(0, churned, "#\t0x4\tchurn+0x1\ta.c:3\n");
}

class SeriesOfHeaps {
 public:
  SeriesOfHeaps& add(const std::string& name, const std::string& text) {
    request_.sources.push_back(folder_.write(name, text));
    return *this;
  }
  Loaded open() const { return load(request_); }

 private:
  TempFolder folder_;
  LoadRequest request_{.options = {.series = true}};
};

TEST_CASE("snapshots become one profile that follows memory over time") {
  SeriesOfHeaps series;
  // As a shell sorts them.
  series.add("heap.10", heap_text(300, 40, 900))
      .add("heap.8", heap_text(100, 0, 100))
      .add("heap.9", heap_text(200, 50, 500));
  const Loaded loaded = series.open();
  CHECK_THAT(join(texts_of(loaded.warnings), "; "),
             Catch::EndsWith("a second apart, from heap.8 to heap.10"));
  CHECK(loaded.profile->metadata.duration_nanos == 0);
  const Analyzer analyzer(loaded.profile);
  const auto table = [&](const std::string& view) {
    return stacks_as_text({analyzer, view_of(view)});
  };
  CHECK(table("") == "cache 40, leak;grow 300");
  CHECK(table(R"("heldAt":0)") == "leak;grow 100");
  CHECK(table(R"("heldAt":1999999999)") == "cache 50, leak;grow 200");
  CHECK(table(R"("timeRange":{"start":1,"end":1000000001})") == "cache 40, leak;grow 100");
  CHECK(table(R"("metric":"alloc_space")") == "cache 51, churn 900, leak;grow 300");
  CHECK(Analysis(analyzer, view_of(R"("heldAt":1000000000)")).total() == 250);

  const HeldTimeline held = timeline({analyzer, {}}, {.width = 3, .range = Span{0, 3'000'000'000}})
                                .held.value_or(HeldTimeline{});
  CHECK(held.amounts == std::vector<std::int64_t>{100, 250, 340});
  CHECK(held.peak == 340);
  CHECK(held.peak_time == 2'000'000'000);
  CHECK(timeline({analyzer, {.focus = "cache"}}, {}).held.value_or(HeldTimeline{}).peak == 50);
  CHECK_FALSE(timeline({analyzer, {.metric = "alloc_space"}}, {}).held.has_value());

  const std::string code =
      "void leak() { add(); }\nvoid cache() { fill(); }\nvoid churn() { use(); }\n";
  EditedCode edited(loaded.profile, code, "\n" + code);
  std::vector<std::string> lines;
  for (const LeakLine& line :
       find_leaks({analyzer, {.metric = "alloc_space"}}, edited.code, {}).lines) {
    lines.push_back(fmt::format("{} {}:{} {} +{} of {}", static_cast<int>(line.trend),
                                line.function, line.line, fmt::join(line.held, ","), line.growth,
                                line.allocated));
  }
  CHECK(lines == std::vector<std::string>{"0 leak:2 100,200,300 +200 of 200",
                                          "1 cache:3 0,50,40 +40 of 50",
                                          "2 churn:4 0,0,0 +0 of 800"});
}

TEST_CASE("a time range chooses the snapshots in which a leak is looked for") {
  SeriesOfHeaps series;
  for (int i = 1; i <= 5; ++i)
    series.add(fmt::format("heap.{}", i), heap_text(100 * i, 10 * std::min(i, 3), 0));
  const Loaded loaded = series.open();
  const Analyzer analyzer(loaded.profile);
  EditedCode edited(loaded.profile, "", "");
  const auto from = [&](std::int64_t second) {
    return find_leaks({analyzer, {}}, edited.code, {},
                      TimeRange{second * 1'000'000'000, INT64_MAX});
  };
  CHECK(from(0).lines.size() == 2);
  const Leaks warm = from(2);
  REQUIRE(warm.lines.size() == 1);
  CHECK(warm.lines[0].held == std::vector<std::int64_t>{300, 400, 500});
  CHECK(warm.lines[0].most == 500);
  CHECK_THAT(error_of([&] { from(3); }), Catch::Contains("fewer than three snapshots"));
  CHECK_THAT(join(Analysis(analyzer, {.held_at = 99'000'000'000}).warnings(), "; "),
             Catch::Contains("after the end"));
}

TEST_CASE("the most that a line held includes a spike between two moments") {
  // 16 bytes stay, and 4,096 are held for one millisecond of a thousand.
  const TempFolder folder;
  const std::string text =
      "v 10400 3\ns 1 f\ni 10 0 1\nt 1 0\na 10 1\na 1000 1\n"
      "+ 0\nc 64\n+ 1\nc 65\n- 1\nc 66\nc 3e8\n+ 0\nc 3e9\n";
  const auto profile = load({.sources = {folder.write("heaptrack", text)}}).profile;
  const Analyzer analyzer(profile);
  EditedCode edited(profile, "", "");
  const Leaks leaks = find_leaks({analyzer, {}}, edited.code, {});
  REQUIRE(leaks.lines.size() == 1);
  CHECK(std::ranges::max(leaks.lines[0].held) == 16);
  CHECK(leaks.lines[0].most == 16 + 4096);
}

TEST_CASE("what is no series is refused or doubted") {
  const std::string heap = heap_text(100, 10, 100);
  SeriesOfHeaps two;
  two.add("a", heap).add("b", heap);
  CHECK_THAT(error_of([&] { two.open(); }), Catch::Contains("three or more"));
  two.add("cpu", "main;work 5\n");
  CHECK_THAT(error_of([&] { two.open(); }),
             Catch::Contains("cpu does not say what memory is in use"));

  SeriesOfHeaps restarted;
  restarted.add("a", heap).add("b", heap_text(200, 10, 200)).add("c", heap);
  CHECK_THAT(join(texts_of(restarted.open().warnings), "; "),
             Catch::Contains("c has allocated less"));

  SeriesOfHeaps stale;
  stale.add("a", heap).add("b", heap).add("c", heap);
  CHECK_THAT(join(texts_of(stale.open().warnings), "; "), Catch::Contains("gc=1"));

  const Analyzer cpu(profile_of("main 1"));
  CHECK_THAT(error_of([&] { Analysis(cpu, {.held_at = 5}); }),
             Catch::StartsWith("view.heldAt: this profile does not say"));
}

}  // namespace
}  // namespace emberline::test
