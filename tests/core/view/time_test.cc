#include <map>
#include <random>

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "core/model/profile_builder.h"
#include "core/reports/chart.h"
#include "core/reports/timeline.h"
#include "tests/support/profiles.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

struct Timed {
  /// One letter a frame, root first.
  std::string stack;
  std::int64_t start = 0;
  std::int64_t length = 0;
  std::string thread = "main";
};

/// Its metrics are `events`, worth 1 each, and `wall`.
std::shared_ptr<const Profile> timed_profile(const std::vector<Timed>& samples,
                                             const std::string& unit = "nanoseconds") {
  ProfileBuilder out;
  out.add_metric({"events", "count"});
  out.add_metric({"wall", unit});
  for (const Timed& sample : samples) {
    StackId stack{};
    for (const char& name : sample.stack) {
      stack = out.stacks().push(stack, out.symbols().location(std::string_view(&name, 1)));
    }
    const Label thread = out.text_label("thread", sample.thread);
    const std::array values{std::int64_t{1}, sample.length};
    out.add_timed_sample(stack, values, out.label_set({&thread, 1}), sample.start + 7'000'000);
  }
  return std::make_shared<const Profile>(std::move(out).finish());
}

std::mt19937 seeded() {
  return std::mt19937(
      *rc::gen::resize(100, rc::gen::noShrink(rc::gen::arbitrary<std::uint32_t>())));
}

/// One after another from 0, now and then with a pause.
std::vector<Timed> random_spans(std::mt19937& random) {
  std::vector<Timed> spans(1 + random() % 700);
  std::string stack = "m";
  std::int64_t now = 0;
  for (Timed& span : spans) {
    if (random() % 4 == 0)
      stack.resize(std::max<std::size_t>(1, stack.size() - random() % stack.size()));
    if (random() % 3 == 0) stack += "abc"[random() % 3];
    span = {stack, now, static_cast<std::int64_t>(1 + random() % 9)};
    now += span.length + (random() % 90 == 0 ? 40 : 0);
  }
  return spans;
}

TEST_CASE("a time range takes the part of a span that lies inside it") {
  const Analyzer analyzer(timed_profile({{"ma", 0, 10}, {"mb", 10, 30}, {"w", 5, 5, "worker"}}));
  const auto stacks = [&](const std::string& view) {
    return stacks_as_text({analyzer, view_of(view)});
  };
  CHECK(stacks(R"("timeRange":{"start":8,"end":20})") == "m;a 2, m;b 10, w 2");
  CHECK(stacks(R"("timeRange":{"start":8,"end":20},"metric":"events")") == "m;b 1");
  CHECK(stacks(R"("timeRange":{"start":0,"end":10},"threads":["worker"])") == "w 5");

  const Analysis compared(analyzer,
                          {.time_range = TimeRange{10, 40}, .base_range = TimeRange{0, 10}});
  CHECK(top_as_text(compared) == "b=30/30 a=-10/-10 w=-5/-5 m=0/20");
  CHECK(compared.total() == 15);
  CHECK(top(compared, {.sort = SortBy::total}).rows.at(1).before->total == 10);
}

TEST_CASE("the timeline has the busiest thread first, and spreads long samples") {
  const Analyzer analyzer(timed_profile({{"w", 5, 5, "worker"}, {"m", 0, 5}, {"m", 15, 25}}));
  const Timeline found = timeline({analyzer, {}}, {.width = 4});
  CHECK(found.duration == 40);
  CHECK(found.activity == std::vector<std::int64_t>{10, 5, 10, 10});
  CHECK(found.threads.at(0).activity == std::vector<std::int64_t>{5, 5, 10, 10});
  CHECK(timeline({analyzer, {}}, {4, 1, 1}).threads.at(0).id == "worker");
  const auto zoomed = [&](Span range) {
    return timeline({analyzer, {}}, {.width = 4, .range = range}).activity;
  };
  CHECK(zoomed({8, 16}) == std::vector<std::int64_t>{2, 1, 4, 4});
  CHECK(zoomed({20, 4}) == std::vector<std::int64_t>{1, 1, 1, 1});
  CHECK(zoomed({38, 16}) == std::vector<std::int64_t>{2, 0, 0, 0});
  CHECK_THAT(error_of([&] { zoomed({0, 0}); }), Catch::StartsWith("range: "));
  const Analyzer untimed(profile_of("a 1"));
  CHECK_THROWS_WITH(timeline({untimed, {}}, {}), Catch::Contains("no times"));
}

TEST_CASE("the flame chart keeps the order of time") {
  const Analyzer analyzer(timed_profile(
      {{"ma", 0, 10}, {"mb", 10, 5}, {"ma", 15, 5}, {"ma", 30, 5}, {"w", 3, 1, "t"}}));
  const Analysis analysis(analyzer, {});
  CHECK(boxes_as_text(chart(analysis, {}, {})) ==
        "root@0+35 / m@0+20 m@30+5 / a@0+10 b@10+5 a@15+5 a@30+5");
  CHECK(boxes_as_text(chart(analysis, {}, {.width = 2})) ==
        "root@0+35 / m@0+20 1more@30+5 / a@0+10 2more@10+10");
  CHECK(boxes_as_text(chart(analysis, {"t"}, {})) == "root@0+35 / w@3+1");
  const ChartBox box = chart_box(analysis, {}, {2, 17});
  CHECK(std::tuple(box.start, box.width, box.path.size()) == std::tuple(15, 5, 2));
  CHECK(chart_matches(analysis, {}, {"a"}).matched == 20);
  CHECK_THAT(error_of([&] { chart_box(analysis, {}, {1, 25}); }), Catch::StartsWith("at: "));
  CHECK_THAT(error_of([&] { chart(analysis, {"nobody"}, {}); }), Catch::StartsWith("thread: "));
}

TEST_CASE("a box of the flame chart has the cost of its samples, without the pauses") {
  // In the metric `events` a sample lasts for the usual gap, 10, and is stretched to the next.
  const Analyzer analyzer(
      timed_profile({{"ma", 0, 1}, {"ma", 10, 1}, {"mb", 40, 1}, {"m", 50, 1}}));
  const Analysis analysis(analyzer, {.metric = "events"});
  const Flame drawn = chart(analysis, {}, {});
  CHECK(boxes_as_text(drawn) == "root@0+51 / m@0+51 / a@0+40 b@40+10");
  CHECK(drawn.boxes.cost == std::vector<std::int64_t>{4, 4, 2, 1});
  CHECK(chart_box(analysis, {}, {2, 30}).cost == 2);
}

TEST_CASE("a search of the flame chart keeps to its range") {
  const Analyzer analyzer(timed_profile({{"ma", 0, 10}, {"mb", 10, 5}, {"ma", 15, 5}}));
  const auto found = [&](Span range) {
    const ChartMatches matches = chart_matches({analyzer, {}}, {}, {"a"}, range);
    return std::pair<int, int>(matches.boxes.size(), matches.matched);
  };
  CHECK(found({0, 20}) == std::pair(2, 15));
  CHECK(found({4, 13}) == std::pair(2, 8));
  CHECK(found({10, 5}) == std::pair(0, 0));
  CHECK(found({12, INT64_MAX}) == std::pair(1, 5));
  CHECK(found({-5, 8}) == std::pair(1, 3));
  CHECK_THAT(error_of([&] { found({0, -1}); }), Catch::StartsWith("range.width: "));
}

TEST_CASE("time") {
  rc::prop("adjacent ranges add up to the whole", [] {
    std::mt19937 random = seeded();
    const Analyzer analyzer(timed_profile(random_spans(random), random() % 2 == 0 ? "ns" : "us"));
    const View view{.metric = random() % 2 == 0 ? "wall" : "events"};
    const std::int64_t end = end_time(analyzer.profile());
    std::vector<std::int64_t> cuts{0, end};
    for (int i = 0; i < 3; ++i) cuts.push_back(static_cast<std::int64_t>(random() % end));
    std::ranges::sort(cuts);

    using Sums = std::map<std::string, std::pair<std::int64_t, std::int64_t>>;
    const auto add = [&](Sums& sums, const std::optional<TimeRange>& range) {
      View part = view;
      part.time_range = range;
      for (const Row& row : top({analyzer, part}, {}).rows) {
        sums[row.name].first += row.self;
        sums[row.name].second += row.total;
      }
    };
    Sums whole;
    Sums parts;
    add(whole, std::nullopt);
    for (std::size_t i = 1; i < cuts.size(); ++i) add(parts, TimeRange{cuts[i - 1], cuts[i]});
    RC_ASSERT(parts == whole);
  });

  rc::prop("the chart draws each run of a call path that is wide enough and in sight", [] {
    std::mt19937 random = seeded();
    const std::vector<Timed> spans = random_spans(random);
    const Analyzer analyzer(timed_profile(spans));
    const auto end = static_cast<std::uint32_t>(end_time(analyzer.profile()));
    const auto narrowest =
        std::min<std::int64_t>(end, static_cast<std::int64_t>(1 + random() % 12));
    const std::int64_t pixels = 1 + static_cast<std::int64_t>(random() % 100);
    const Span range{static_cast<std::int64_t>(random() % end), 2 * narrowest * pixels};
    const Flame drawn = chart({analyzer, {}}, {}, {static_cast<double>(pixels), range, 0, 0, 1000});

    using Found = std::tuple<std::size_t, std::int64_t, std::int64_t, std::string>;
    const auto in_sight = [&](std::int64_t start, std::int64_t stop) {
      return stop > range.start && start < range.start + range.width;
    };
    std::vector<Found> expected;
    for (std::size_t depth = 1; depth < 100; ++depth) {
      for (std::size_t first = 0, last = 1; first < spans.size(); first = last++) {
        if (spans[first].stack.size() < depth) continue;
        const auto stop = [&] { return spans[last - 1].start + spans[last - 1].length; };
        while (last < spans.size() && spans[last].start == stop() &&
               spans[last].stack.starts_with(spans[first].stack.substr(0, depth))) {
          ++last;
        }
        if (stop() - spans[first].start >= narrowest && in_sight(spans[first].start, stop())) {
          expected.emplace_back(depth, spans[first].start, stop(),
                                spans[first].stack.substr(depth - 1, 1));
        }
      }
    }
    std::vector<Found> got;
    const Boxes& boxes = drawn.boxes;
    for (std::size_t i = 1; i < boxes.depth.size(); ++i) {
      const std::int64_t stop = boxes.start[i] + boxes.width[i];
      RC_ASSERT(boxes.depth[i - 1] < boxes.depth[i] ||
                boxes.start[i - 1] + boxes.width[i - 1] <= boxes.start[i]);
      if (boxes.frame[i] >= 0 && in_sight(boxes.start[i], stop)) {
        got.emplace_back(boxes.depth[i], boxes.start[i], stop, drawn.frames[boxes.frame[i]].name);
      }
    }
    RC_ASSERT(got == expected);
  });
}

}  // namespace
}  // namespace emberline::test
