#include "core/writers/writers.h"

#include <string>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <rapidcheck/catch.h>

#include "core/base/error.h"
#include "core/model/profile_builder.h"
#include "core/readers/formats.h"
#include "core/writers/drawing.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

// tests/e2e/test_export.py has other programs read what these write.
namespace emberline {
namespace {

using std::string;
using Write = std::function<void(const Analysis&, const Sink&)>;

string written(const Write& write, const std::shared_ptr<const Profile>& profile,
               const View& view = {}) {
  const Analyzer analyzer(profile);
  string bytes;
  write({analyzer, view}, [&](std::string_view more) { bytes += more; });
  return bytes;
}

std::shared_ptr<const Profile> read_back(const string& bytes) {
  Warnings warnings;
  return std::make_shared<const Profile>(read_profile(open_bytes(bytes), {}, warnings));
}

/// One stack for each name, worth 1.5.
std::shared_ptr<const Profile> profile_of_names(const std::vector<string>& names) {
  ProfileBuilder out;
  out.add_metric({"weight", "count", 10});
  const std::int64_t value = 15;
  for (const string& name : names) {
    out.add_sample(out.stacks().push(StackId::empty, out.symbols().location(name)), {&value, 1});
  }
  return std::make_shared<const Profile>(std::move(out).finish());
}

TEST_CASE("folded stacks are merged at the view's granularity") {
  const auto [why, stacks, view, expected] = GENERATE(table<string, string, View, string>({
      {"lines merge", "m@1 f@5 2, m@2 f@6 3", View{}, "m;f 5\n"},
      {"or stay apart", "m@1 f@5 2", View{.granularity = Granularity::lines},
       "m (a.c:1);f (a.c:5) 2\n"},
      {"a name in two files", "f@x.c:1 f@y.c:1 2", View{}, "f (x.c);f (y.c) 2\n"},
      {"inverted", "m a|b 2", View{.invert = true}, "b;a;m 2\n"},
      {"filtered", "m a b 2, m c 1", View{.focus = "b", .hide = "^a$"}, "m;b 2\n"},
      {"before and after", "m 2, m -7", View{}, "m 7 2\n"},
      {"no frames", "4", View{}, "(no stack) 4\n"},
  }));
  CAPTURE(why);
  CHECK(written(write_folded, test::profile_of(stacks), view) == expected);
}

TEST_CASE("a name cannot end a folded frame, stack or line") {
  CHECK(written(write_folded, profile_of_names({"a;b\nc 12"})) == "a:b\\x0ac\u00a012 1.5\n");
}

TEST_CASE("a folded stack whose root looks like a comment is read back") {
  const string name = GENERATE("# setup", "# of open files", "#", "##inner", "// todo", "//");
  const test::Read read = test::read_bytes(written(write_folded, profile_of_names({name})));
  CHECK(test::stacks_of(read.profile) == name + " 15/10");
  CHECK(read.warnings.empty());
}

TEST_CASE("callgrind has self costs by line, and counts a recurring call once") {
  const string text =
      written(write_callgrind, test::profile_of("m@1 x@2 y@3 x@2 y@4 5, m@1 x@2 x@6 1"));
  CHECK_THAT(text,
             Catch::Contains("fn=(2)\n2 0\ncob=(1)\ncfl=(1)\ncfn=(3) y\ncalls=1 0\n2 5\n6 1\n"));
  CHECK_THAT(text, Catch::EndsWith("totals: 6\n"));
}

TEST_CASE("a pprof export holds exactly the view") {
  rc::prop("stacks, inlining and labels survive", [] {
    const auto frame =
        rc::gen::element<string>("a@1", "a@2", "b@3", "a@1|b@4", "b@3|c@5|a@1", "c@b.c:7");
    string stacks = "a@1 1";
    for (const auto& frames : *rc::gen::container<std::vector<std::vector<string>>>(
             rc::gen::resize(6, rc::gen::container<std::vector<string>>(frame)))) {
      stacks += fmt::format(", {} {} k={}", fmt::join(frames, " "), *rc::gen::inRange(-3, 9),
                            *rc::gen::element('x', 'y'));
    }
    const auto pattern = rc::gen::element<string>("", "", "^a$", "^b$", "^c$");
    const View view{.granularity = Granularity::lines,
                    .focus = *pattern,
                    .hide = *pattern,
                    .show_from = *pattern,
                    .prune_from = *pattern};
    const Analyzer original(test::profile_of(stacks));
    const Analyzer copy(read_back(written(write_pprof, test::profile_of(stacks), view)));

    View narrowed = view;
    narrowed.tag_focus = *rc::gen::element<string>("", "k=x");
    narrowed.no_inlines = *rc::gen::arbitrary<bool>();
    const View rest{.granularity = Granularity::lines,
                    .tag_focus = narrowed.tag_focus,
                    .no_inlines = narrowed.no_inlines};
    RC_ASSERT(test::stacks_as_text({copy, rest}) == test::stacks_as_text({original, narrowed}));
  });
}

TEST_CASE("an inverted pprof export has its stacks reversed") {
  const Analyzer copy(
      read_back(written(write_pprof, test::profile_of("m a|b 2"), {.invert = true})));
  CHECK(test::stacks_as_text({copy, {.granularity = Granularity::functions}}) == "b;a;m 2");
}

TEST_CASE("a writer stops when it is told to") {
  const Analyzer analyzer(test::profile_of("m 1"));
  std::stop_source stop;
  const Analysis analysis(analyzer, {}, stop.get_token());
  stop.request_stop();
  const Write write = GENERATE(Write(write_pprof), Write(write_folded), Write(write_callgrind));
  CHECK_THROWS_WITH(write(analysis, [](std::string_view) {}), "cancelled");
}

TEST_CASE("no export in text has a raw control or noncharacter") {
  const Write dot = [](const Analysis& analysis, const Sink& sink) {
    write_dot(analysis, {}, sink);
  };
  const auto profile = profile_of_names({"a\xc2\x9b-\xef\xbf\xbe-\xef\xb7\x90"});
  for (const Write& write : {dot, Write(write_folded), Write(write_callgrind)}) {
    CHECK_THAT(written(write, profile), Catch::Contains("x9b-") && Catch::Contains("u{fffe}-") &&
                                            Catch::Contains("u{fdd0}"));
  }
}

TEST_CASE("text for pictures is escaped, and cut between characters") {
  CHECK(markup_text("<a b='\"'>&\x01\xef\xbf\xbf") ==
        "&#60;a b=&#39;&#34;&#39;&#62;&#38;\\x01\\u{ffff}");
  CHECK(fit_columns("größe", 5) == "größe");
  CHECK(fit_columns("größe", 4) == "grö…");
  CHECK(fit_columns("日本語", 5) == "日本…");
}

}  // namespace
}  // namespace emberline
