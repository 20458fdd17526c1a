#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/reports/boxes.h"
#include "core/reports/code/lines.h"
#include "core/reports/code/listing.h"
#include "core/reports/graph.h"
#include "core/reports/samples.h"
#include "core/reports/tags.h"
#include "tests/support/profiles.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

FrameKey key_of(const Analysis& analysis, const std::string& name) {
  return top(analysis, {.search = {"^" + name + "$", true}}).rows.at(0).key;
}

template <class Items, class Text>
std::string listed(const Items& items, Text text) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.push_back(text(item));
  return join(texts, " ");
}

std::string names(const std::vector<BoxRow>& rows) {
  return listed(rows,
                [](const BoxRow& r) { return fmt::format("{}={}/{}", r.name, r.self, r.total); });
}

TEST_CASE("the flame graph puts self at the left and the widest child first") {
  const Analyzer analyzer(profile_of("m 1, m a@1 2, m b 3, m a@2 x 2"));
  CHECK(boxes_as_text(flame({analyzer, {}}, {})) == "root@0+8 / m@0+8 / a@1+4 b@5+3 / x@3+2");
  CHECK(boxes_as_text(flame({analyzer, {.invert = true}}, {})) ==
        "root@0+8 / b@0+3 a@3+2 x@5+2 m@7+1 / m@0+3 m@3+2 a@5+2 / m@5+2");
}

TEST_CASE("a layout holds what is in sight, and merges what is too narrow") {
  const Analyzer analyzer(profile_of("a x 96, b y 2, c 1, d 1"));
  const Analysis analysis(analyzer, {});
  const Flame far = flame(analysis, {.width = 10, .search = {"y"}});
  CHECK(boxes_as_text(far) == "root@0+100 / a@0+96 3more@96+4 / x@0+96");
  CHECK(far.boxes.flags == std::vector<std::uint8_t>{0, 0, kBoxHidesMatch, 0});
  CHECK(boxes_as_text(flame(analysis, {.width = 10, .range = Span{96, 3}, .margin = 0})) ==
        "root@0+100 / b@96+2 c@98+1 / y@96+2");
  const Flame row = flame(analysis, {.width = 10, .first_row = 1, .row_count = 1});
  CHECK(boxes_as_text(row) == "a@0+96 3more@96+4");
  CHECK(row.depth == 3);
}

TEST_CASE("thousands of siblings that were first seen as one are in order when looked at") {
  std::string stacks = "big 1000000";
  std::vector<std::pair<int, std::string>> expected{{-1000000, "big"}};
  for (int i = 0; i < 12'000; ++i) {
    // Each has two nodes, and a neighbour of its own, which shows whose members it was given.
    const std::string name = fmt::format("f{}", i * 7919 % 12'000);
    stacks += fmt::format(", {0}@1 x{0} {0}@2 {1}, {0}@3 x{0} {0}@4 {1}", name, i % 5 + 1);
    expected.emplace_back(-2 * (i % 5 + 1), name);
  }
  std::ranges::sort(expected);
  const Analyzer analyzer(profile_of(stacks));
  const Analysis analysis(analyzer, {.invert = GENERATE(false, true)});
  CHECK(boxes_as_text(flame(analysis, {.width = 100})) ==
        "root@0+1072000 / big@0+1000000 12000more@1000000+72000");
  CHECK(boxes_as_text(flame(analysis, {.range = Span{1'000'010, 10}, .margin = 0})) ==
        fmt::format("root@0+1072000 / {0}@1000010+10 / x{0}@1000010+10 / {0}@1000010+10",
                    expected[2].second));
  std::vector<std::pair<int, std::string>> boxes;
  std::vector<std::pair<int, std::string>> rows;
  for (std::uint32_t offset = 0; offset < expected.size(); offset += 5000) {
    for (const BoxRow& box : children(analysis, {}, {offset, 5000}).rows) {
      boxes.emplace_back(-box.total, box.name);
    }
    for (const Row& row : top(analysis, {.offset = offset, .limit = 5000}).rows) {
      if (row.self > 0) rows.emplace_back(-row.self, row.name);
    }
  }
  CHECK((boxes == expected));
  CHECK((rows == expected));
}

TEST_CASE("a deep graph of callers tells its depth without being opened to the end") {
  std::string spine;
  for (int i = 0; i < 3000; ++i) spine += "f ";
  std::string stacks = spine + "f f deepest 1";
  for (int i = 0; i < 50; ++i) stacks += fmt::format(", {}leaf{} 2", spine, i);
  const Analyzer analyzer(profile_of(stacks));
  const Analysis analysis(analyzer, {.invert = true});
  CHECK(flame(analysis, {.row_count = 2}).depth == 3004);
  CHECK(boxes_as_text(flame(analysis, {.first_row = 3003})) == "f@100+1");
}

TEST_CASE("a pivot counts a stack once, at its first occurrence") {
  const Analyzer analyzer(profile_of("m f g f h 4, n f 2, m 9"));
  const FrameKey f = key_of({analyzer, {}}, "f");
  CHECK(boxes_as_text(flame({analyzer, {}}, {.pivot = f})) == "f@0+6 / g@2+4 / f@2+4 / h@2+4");
  CHECK(boxes_as_text(flame({analyzer, {.invert = true}}, {.pivot = f})) == "f@0+6 / m@0+4 n@4+2");
  CHECK_THAT(error_of([&] { flame({analyzer, {}}, {.pivot = f + 1}); }),
             Catch::StartsWith("pivot: "));
}

TEST_CASE("a box is found by place, and again by path under another view") {
  const Analyzer analyzer(profile_of("m big 9, m f g 3, m f 1, n f 5"));
  const Analysis whole(analyzer, {});
  const BoxDetails box = box_details(whole, {.at = BoxAt{2, 10}});
  CHECK(names(box.path) == "m=0/13 f=1/4");
  CHECK(box.everywhere->total == 9);
  CHECK(box.samples == 4);

  const Selection by_path{.path = {box.path[0].key, box.key}};
  CHECK(box_details({analyzer, {.ignore = "big"}}, by_path).start == 5);
  CHECK(names(box_details({analyzer, {.focus = "big"}}, by_path).path) == "m=0/9");
  CHECK(names(children(whole, {.path = {box.path[0].key}}, {.offset = 1}).rows) == "f=1/4");
  CHECK(names(hot_path(whole, {}).rows) == "m=0/13 big=9/9");
  CHECK_THAT(error_of([&] { box_details(whole, {.at = BoxAt{3, 0}}); }), Catch::StartsWith("at: "));
}

TEST_CASE("a search counts each sample once") {
  const Analyzer analyzer(profile_of("m F1 F2 4, m x F2 1, m 5"));
  const Matches found = find_matches({analyzer, {}}, {{"f"}});
  CHECK(found.matched == 5);
  CHECK(found.row_count == 2);
  CHECK(names(found.boxes) == "F1=0/4 F2=1/1");
  CHECK(find_matches({analyzer, {}}, {{"f", false, true}}).matched == 0);
  CHECK(find_matches({analyzer, {}}, {{"F."}}).matched == 0);
  CHECK(find_matches({analyzer, {}}, {.search = {"F.", true}, .limit = 1}).more);
}

TEST_CASE("a search tells how much of a range matches") {
  // From the left: m alone for 5, F1 and F2 for 4, x alone for 2, and x and F2 for 1.
  const Analyzer analyzer(profile_of("m F1 F2 4, m x F2 1, m x 2, m 5"));
  const auto matched = [&](const std::string& text, Span range, bool invert = false) {
    return find_matches({analyzer, {.invert = invert}}, {.search = {text}, .range = range})
        .matched_in_range;
  };
  CHECK(matched("f", {0, 5}) == 0);
  CHECK(matched("f", {9, 3}) == 1);
  CHECK(matched("f", {7, 4}) == 2);
  CHECK(matched("m", {9, 3}) == 3);
  // Inverted: F2 from F1 for 4, F2 from x for 1, m for 5, and x for 2.
  CHECK(matched("x", {0, 5}, true) == 1);
  CHECK(matched("x", {5, 6}, true) == 1);
}

TEST_CASE("the table sorts, searches and pages") {
  const Analyzer analyzer(profile_of("z b 1, z c 3, a -2"));
  const auto order = [&](const TopOptions& options) {
    return listed(top({analyzer, {}}, options).rows, [](const Row& row) { return row.name; });
  };
  CHECK(order({}) == "c a b z");
  CHECK(order({.sort = SortBy::total}) == "z c a b");
  CHECK(order({.offset = 1, .limit = 2, .sort = SortBy::name, .reverse = true}) == "c b");
  CHECK(order({.sort = SortBy::self_before}) == "a c b z");
  CHECK(order({.search = {"B"}}) == "b");
}

TEST_CASE("a sample is charged to each line once") {
  const auto [why, stacks, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"a call site has no self cost", "main@3 parse@10 5", "3=0/5 10=5/5"},
      {"recursion", "walk@7 walk@7 walk@9 4, walk@7 1", "7=1/5 9=4/4"},
      {"two functions on one line", "f@3 lambda@3 2", "3=2/2"},
      {"line 0 is unknown", "main@3 jitted@0 2", "3=0/2"},
      {"two spellings of the file", "f@3 g@src/a.c:3 2", "3=2/2"},
  }));
  CAPTURE(why);
  const Analyzer analyzer(profile_of(stacks));
  CHECK(listed(test::line_costs({analyzer, {}}, {"a.c", "src/a.c"}), [](const LineCost& line) {
          return fmt::format("{}={}/{}", line.line, line.self, line.total);
        }) == expected);
}

TEST_CASE("a box's hottest line is the one with the largest total on its path") {
  const auto profile = profile_of("m@1 f@5 g@20 9, m@2 f@6 1, m@2 f@7 2, n@30 f@8 10");
  const Analyzer analyzer(profile);
  EditedCode edited(profile, std::string(30, '\n'), std::string(30, '\n'));
  const Analysis analysis(analyzer, {});
  const FrameKey m = key_of(analysis, "m");
  const FrameKey f = key_of(analysis, "f");
  CHECK(hottest_line(analysis, {.path = {m, f}}, edited.code).place.line == 5);
  CHECK(hottest_line(analysis, {.path = {m}}, edited.code).place.line == 1);
  CHECK(hottest_line(analysis, {.pivot = f}, edited.code).place.line == 8);
  const Analysis inverted(analyzer, {.invert = true});
  flame(inverted, {});
  CHECK(hottest_line(inverted, {.path = {key_of(analysis, "g"), f}}, edited.code).place.line == 5);
  CHECK(hottest_line(inverted, {.path = {f, m}}, edited.code).place.line == 2);
}

TEST_CASE("the call graph counts a call once a sample, and bridges what it trims") {
  const auto edges = [](const std::string& stacks, const GraphOptions& options) {
    const Analyzer analyzer(profile_of(stacks));
    const Graph drawn = graph({analyzer, {}}, options);
    return listed(drawn.edges, [&](const GraphEdge& e) {
      return fmt::format("{}{}{}={}", drawn.nodes[e.from].name,
                         e.residual  ? ".."
                         : e.inlined ? "|"
                                     : ">",
                         drawn.nodes[e.to].name, e.weight);
    });
  };
  CHECK(edges("M X Y X Y 60", {}) == "M>X=60 X>Y=60 Y>X=60");
  CHECK(edges("M M X|Y 5", {}) == "M>X=5 X|Y=5");
  CHECK(edges("M a Z 5, M b Z 5", {{.node_fraction = 0.6}}) == "M..Z=10");
  CHECK(edges("M X Z 90, M a Z 10", {{.node_fraction = 0.2}}) == "M>X=90 X>Z=90");
  CHECK(edges("M a Z 5, M b Z 4", {{}, true}) == "M>a=5 a>Z=5 M>b=4 b>Z=4");
  CHECK(edges("M a 99, M b 1", {{.edge_fraction = 0.05}}) == "M>a=99");
}

TEST_CASE("a listing's function counts a recursive sample once") {
  const auto profile = profile_of("R@3 R@4 R@4 20, R@99 1");
  const Analyzer analyzer(profile);
  EditedCode edited(profile, "1\n2\n3\n4\n5\n", "1\n2\n3\n4\n5\n");
  const Listing found = listing({analyzer, {}}, "R", edited.code);
  REQUIRE(found.functions.size() == 1);
  CHECK(found.functions[0].total == 21);
  CHECK(listed(found.functions[0].lines, [](const ListedLine& line) {
          return fmt::format("{}={}/{}", line.text.value_or("?"), line.self, line.total);
        }) == "1=0/0 2=0/0 3=0/20 4=20/20 5=0/0 ?=1/1");
}

TEST_CASE("a label's value comes with a filter that picks it") {
  const Analyzer analyzer(profile_of("a 1 k=200, b 2 k=x.y, c 4 k=xzy"));
  const Tags found = tags({analyzer, {}}, {});
  REQUIRE(found.tags.at(0).values.size() == 3);
  for (const TagValue& value : found.tags[0].values) {
    const Analysis picked(analyzer, {.tag_focus = value.filter, .relative_percentages = true});
    CHECK(picked.total() == value.total);
  }
}

TEST_CASE("pages of samples follow one another") {
  const Analyzer analyzer(profile_of("a|b a|b 1, skip 2, c 3"));
  const Analysis analysis(analyzer, {.ignore = "skip"});
  const Raw first = raw(analysis, {.limit = 1});
  CHECK(first.samples.at(0).locations.size() == 2);
  CHECK(listed(first.locations.at(0).lines, [](const RawLine& l) { return l.name; }) == "b a");
  const Traces second = traces(analysis, {first.next.value(), 1});
  CHECK(second.traces.at(0).value == 3);
  CHECK(!second.next);
}

TEST_CASE("a stack 200,000 deep needs no recursion") {
  std::string stack;
  for (int i = 0; i < 100'000; ++i) stack += "f g ";
  const Analyzer analyzer(profile_of(stack + "3"));
  CHECK(top_as_text({analyzer, {}}) == "g=3/3 f=0/3");
  for (const bool invert : {false, true}) {
    const Flame deep = flame({analyzer, {.invert = invert}}, {.first_row = 199'999});
    CHECK(deep.boxes.depth == std::vector<std::uint32_t>{199'999, 200'000});
  }
  CHECK(stacks_as_text({analyzer, view_of(R"("collapseRecursion":"all")")}) == "f;g 3");
}

TEST_CASE("values print as in pprof, and percentages keep their sign") {
  CHECK(format_value(2'500'000'000, "nanoseconds") == "2.50s");
  CHECK(format_value(20, "milliseconds", "s") == "0.02s");
  CHECK(format_value(-2048, "bytes") == "-2kB");
  CHECK(format_value(1, "ns", "hours") == "0");
  CHECK(format_value(3, "samples", "samples") == "3samples");
  CHECK(format_percent(-79, 10'000) == "-0.79%");
  CHECK(format_percent(9996, 10'000) == "100%");
}

}  // namespace
}  // namespace emberline::test
