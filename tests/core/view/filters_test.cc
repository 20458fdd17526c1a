#include <catch2/catch.hpp>

#include "tests/support/profiles.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

using Case = std::tuple<std::string, std::string, std::string, std::string>;

TEST_CASE("a view's filters and transforms edit stacks") {
  const auto [why, stacks, view, expected] = GENERATE(values<Case>({
      {"focus keeps whole stacks", "m a 1, m b 2", R"("focus":"^a$")", "m;a 1"},
      {"ignore beats focus", "m a b 1, m a 2", R"("focus":"^a$","ignore":"^b")", "m;a 2"},
      {"focus sees what hide removes", "m x y 1, m y 2", R"("focus":"x","hide":"x")", "m;y 1"},
      {"a file matches too", "m f@lib.h:1 3, m g 1", R"("focus":"lib")", "m;f 3"},
      {"hide charges the caller", "m x 4", R"("hide":"x")", "m 4"},
      {"hide takes one line of a location", "m x|y|z 1", R"("hide":"y")", "m;x;z 1"},
      {"no frames left, no sample", "x 1, m 2", R"("hide":"x")", "m 2"},
      {"show keeps only matches", "m x y x 1", R"("show":"x")", "x;x 1"},
      {"showFrom edits a location everywhere", "B M A|B|C D 1", R"("showFrom":"B")", "B;M;B;C;D 1"},
      {"showFrom drops the rest", "M D 1, M B 2", R"("showFrom":"B")", "B 2"},
      {"pruneFrom cuts at the last match", "M B X B D 1", R"("pruneFrom":"B")", "M;B;X;B 1"},
      {"pruneFrom sees the bare name", "p.(*T).F D 1", R"("pruneFrom":"F")", "p.(*T).F;D 1"},
      {"noInlines keeps the outermost left", "M A|B|C 1", R"("hide":"A","noInlines":true)",
       "M;B 1"},
      {"any pattern of a key", "a 1 k=x, b 2 k=y, c 4", R"("tagFocus":"k=x,y")", "a 1, b 2"},
      {"each pattern without a key", "a 1 k=x j=y, b 2 k=x", R"("tagFocus":"k:x,j:y")", "a 1"},
      {"kept values of a key add up", "a 1 k=x, b 2 k=y, c 4 k=z", R"("keepLabels":["k=x","k=y"])",
       "a 1, b 2"},
      {"kept keys narrow", "a 1 k=x j=y, b 2 k=x, c 4 j=y", R"("keepLabels":["k=x","j=y"])", "a 1"},
      {"dropped values add up", "a 1 k=x, b 2 j=y, c 4", R"("dropLabels":["k=x","j=y"])", "c 4"},
      {"a range misses text", "a 1 k=200", R"("tagFocus":"k=200")", ""},
      {"label frames", "a 1 k=x, a 2", R"("tagRoot":["k"])", "<unknown>;a 2, x;a 1"},
      {"filters see label frames", "a 1 k=x, a 2", R"("tagLeaf":["k"],"focus":"^x")", "a;x 1"},
      {"threads by name", "a 1 thread=x tid=1, b 2 thread=y", R"("threads":["x"])", "a 1"},
      {"threads by id", "a 1 thread=x tid=1, b 2 thread=x tid=2", R"("threads":["x#2"])", "b 2"},
      {"collapse takes the first match", "M B X B D 1", R"("collapse":"B")", "M;B 1"},
      {"a group is one frame", "m io.r io.w z 1", R"("groups":["^io->IO"])", "m;[IO];z 1"},
      {"a group named by its match", "m io.r net.w 1", R"("groups":["(\\w+)\\.\\w$->\\1"])",
       "[a];[io];[net] 1"},
      {"the entry point stays", "m io.r io.w 1", R"("groups":["^io"],"keepEntry":true)",
       "m;io.r 1"},
      {"by package", "main.m io.r io.w 1", R"("groupBy":"package")", "[main];[io] 1"},
      {"direct recursion", "m f f g f 1", R"("collapseRecursion":"direct")", "m;f;g;f 1"},
      {"all recursion", "m f f g f h 1, m f g 2", R"("collapseRecursion":"all")",
       "m;f;g 2, m;f;h 1"},
      {"self cost stays on its line", "f@7 f@7 f@9 4",
       R"("collapseRecursion":"direct","granularity":"lines")", "f a.c:9 4"},
      {"small leaves fold", "m big 95, m tiny 1, m via big 4", R"("foldPercent":5)",
       "m 1, m;big 95, m;via;big 4"},
      {"a root has no caller to fold into", "m 99, r s 1", R"("foldPercent":5)", "m 99, r 1"},
      {"one row for each file", "f@x.c:1 g@x.c:9 h@y.c:1 1", R"("granularity":"files")",
       "x.c;x.c;y.c 1"},
      {"spellings of a path are one", "f@d/./x.c:1 1, f@d/e/../x.c:1 2",
       R"("granularity":"filefunctions")", "f d/x.c 3"},
  }));
  CAPTURE(why, stacks, view);
  const Analyzer analyzer(profile_of(stacks));
  CHECK(stacks_as_text({analyzer, view_of(view)}) == expected);
}

TEST_CASE("only my code charges libraries to their nearest own caller") {
  const Analyzer analyzer(profile_of("rt@lib:1 m sort@lib:1 less cmp@lib:2 3, gc@lib:5 2"));
  const OwnFiles own{*analyzer.profile().symbols.strings.find("a.c")};
  const Analysis analysis(analyzer, view_of(R"("onlyMyCode":true)"), {}, own);
  CHECK(stacks_as_text(analysis) == "[external code] 2, m;less 3");
  CHECK(analysis.kept_share() == 1);
}

TEST_CASE("a filter that matches nothing gives a warning") {
  const std::string field = GENERATE("focus", "ignore", "hide", "show", "showFrom", "pruneFrom",
                                     "tagFocus", "tagIgnore", "tagShow", "tagHide", "collapse");
  const Analyzer analyzer(profile_of("k 1 k=k"));
  const auto warnings = [&](const std::string& pattern) {
    return Analysis(analyzer, view_of("\"" + field + "\":\"" + pattern + "\"")).warnings();
  };
  CHECK(warnings("zzz") == std::vector<std::string>{R"(the filter "zzz" matched nothing)"});
  CHECK(warnings("k").empty());
}

TEST_CASE("a bad field of the view is named") {
  const auto [view, expected] = GENERATE(table<std::string, std::string>({
      {R"("metric":"cpu")", R"(view.metric: the profile has no metric "cpu"; it has samples)"},
      {R"("metric":"1")", "view.metric: the profile has no metric"},
      {R"("showFrom":"a[")",
       R"(view.showFrom: "a[" is not a regular expression: missing ]. To match punctuation)"},
      {R"("tagFocus":"k=a,*")", "view.tagFocus: \"*\" is not a regular expression"},
      {R"("groups":["a","b->\\2"])", "view.groups[1]: "},
      {R"("divideBy":0)", "view.divideBy: values cannot be divided by 0"},
      {R"("foldPercent":101)", "view.foldPercent: the share under which"},
      {R"("timeRange":{"start":0,"end":1})",
       "view.timeRange: this profile's samples have no times"},
      {R"("granularity":"line")", "view.granularity: expected one of functions, filefunctions,"},
      {R"("tagRoot":["a",2])", "view.tagRoot[1]: expected a string, got 2"},
      {R"("fokus":"a")", "view.fokus: no such field; the fields are metric,"},
  }));
  const Analyzer analyzer(profile_of("a 1"));
  CHECK_THAT(error_of([&] { Analysis(analyzer, view_of(view)); }), Catch::StartsWith(expected));
}

TEST_CASE("many different views keep the cache within its budget") {
  constexpr std::size_t kBudget = 8000;
  const auto cache = std::make_shared<Cache>(kBudget);
  {
    const Analyzer analyzer(profile_of("m a 1, m b 2"), cache);
    for (int i = 0; i < 1000; ++i) {
      REQUIRE(top_as_text({analyzer, {.hide = "^a$|" + std::to_string(i)}}) == "b=2/2 m=1/3");
    }
    CHECK(cache->bytes() > 0);
    CHECK(cache->bytes() <= kBudget);
  }
  CHECK(cache->bytes() == 0);
}

TEST_CASE("the cache counts the symbols that a view copies") {
  const auto cache = std::make_shared<Cache>();
  const Analyzer analyzer(profile_of("m " + std::string(100'000, 'a') + " 1"), cache);
  const Analysis analysis(analyzer, {.groups = {"m"}});
  CHECK(cache->bytes() > 100'000);
}

TEST_CASE("a full cache keeps the steps of the view that is in use") {
  const View view = GENERATE(View{.tag_root = {"user"}}, View{.groups = {"m"}, .fold_percent = 1});
  const auto cache = std::make_shared<Cache>(0);
  const Analyzer analyzer(profile_of("m " + std::string(100'000, 'a') + " 1"), cache);
  const Analysis analysis(analyzer, view);
  cache->make_room(0);
  // Each view's first step has the only copy of the long name.
  CHECK(cache->bytes() > 100'000);
}

TEST_CASE("cancelled work leaves nothing half made") {
  const Analyzer analyzer(profile_of("m a 1"));
  std::stop_source stop;
  const Analysis analysis(analyzer, {}, stop.get_token());
  stop.request_stop();
  CHECK_THROWS_WITH(top_as_text(analysis), "cancelled");
  CHECK(top_as_text({analyzer, {}}) == "a=1/1 m=0/1");
}

}  // namespace
}  // namespace emberline::test
