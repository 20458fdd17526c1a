#include <catch2/catch.hpp>

#include "core/base/text.h"
#include "core/model/profile_builder.h"
#include "core/reports/printed.h"
#include "core/reports/selected.h"
#include "core/reports/tags.h"
#include "core/reports/top.h"
#include "tests/support/profiles.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

using RowCase = std::tuple<std::string, std::string, std::string, std::string, std::string>;

/// `filters` are as on the command line, with `;` between them.
View with_row_filters(View view, const std::string& filters) {
  for (const std::string_view text : split(filters, ';')) {
    view.row_filters.push_back(parse_row_filter(text));
  }
  return view;
}

TEST_CASE("a row filter acts on exactly its row") {
  const auto [why, stacks, view, filters, expected] = GENERATE(values<RowCase>({
      {"namesakes in two files", "m f@x.c:1 1, m f@y.c:1 2", "", "ignore name=f defined_in=x.c",
       "m;f 2"},
      {"a name that is also a file", "m a.c@b.c:1 1, m g 2", "", "ignore name=a.c", "m;g 2"},
      {"a file that is also a name", "a.c@b.c:1 1, g 2", "", "ignore file=a.c", "a.c 1"},
      {"one line", "m f@3 1, m f@4 2", "", "focus name=f file=a.c line=4", "m;f 2"},
      {"all spellings of a path", "f@d/./x.c:1 1, f@d/x.c:1 2, g 4", "", "ignore file=d/x.c",
       "g 4"},
      {"two keeps narrow", "a b 1, a 2, b 4", "", "focus name=a;focus name=b", "a;b 1"},
      {"hide keeps all cost", "x 1, m x y 2", "", "hide name=x", " 1, m;y 2"},
      {"a start at the first match", "m f g f 1, m 2", "", "show_from name=f", "f;g;f 1"},
      {"an inlined row", "m a|b|c 1", "", "show_from name=b;collapse name=b", "b 1"},
      {"a later filter leaves an earlier one in force", "m a 1, m b 2", "",
       "focus name=a;hide name=a", "m 1"},
      {"what an earlier filter hid is not the row's", "p x 1, q x 2", "",
       "collapse name=p;ignore name=x", "p 1"},
      {"nor is what a pattern hid", "p x 1, q x 2", R"("collapse":"p")", "ignore name=x", "p 1"},
      {"a group", "m io.r 1, m x 2", R"("groups":["^io->IO"])", "focus name=[IO]", "m;[IO] 1"},
      {"a hidden group joins its neighbours", "a1 b a2 1", R"("groups":["a\\d->A","^b->B"])",
       "hide name=[B]", "[A] 1"},
      {"a hidden row makes recursion direct", "f g f 1", R"("collapseRecursion":"direct")",
       "hide name=g", "f 1"},
      {"a row that was grouped since", "m io.r 1, m io.w 2", R"("groups":["^io->IO"])",
       "ignore name=io.r", "m;[IO] 2"},
      {"a row that was hidden since", "m x 1, m 2", R"("hide":"x")", "focus name=x", "m 1"},
      {"a label's frame", "a 1 k=a, a 2 k=b", R"("tagRoot":["k"])", "ignore name=a defined_in=k",
       "b;a 2"},
      {"the frame of a missing label", "a 1 k=x, b 2", R"("tagRoot":["k"])",
       R"(ignore name="" defined_in=k)", "x;a 1"},
  }));
  CAPTURE(why, stacks, view, filters);
  const Analyzer analyzer(profile_of(stacks));
  const Analysis analysis(analyzer, with_row_filters(view_of(view), filters));
  CHECK(stacks_as_text(analysis) == expected);
  CHECK(analysis.warnings().empty());
}

TEST_CASE("a row filter's text can be read back") {
  const std::string text = GENERATE(
      "ignore name=(anonymous):1 defined_in=C:\\app\\main.js", R"(hide name="operator\"\" _kb")",
      R"(show_from name="" file="" line=0 column=2 address=0x4a binary="a b=c" start_line=7)");
  CHECK(row_filter_text(parse_row_filter(text)) == text);
  CHECK(active_filters(with_row_filters({}, text + ";" + text)) ==
        std::vector(2, "row_filters=" + text));
}

TEST_CASE("a bad row filter says what is wrong") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"drop name=f", "expected focus, ignore, hide, show_from or collapse first"},
      {"hide f", "expected PART=VALUE with one of name, defined_in,"},
      {"hide name=operator new", "put a value with spaces in double quotes"},
      {"hide name= line=1", "name needs a value"},
      {"hide name=\"f", "closing quote"},
      {"hide line=x", "expected a whole number"},
      {"hide", "view.rowFilters[0]: a row needs a name"},
      {"hide address=main", "view.rowFilters[0]: \"main\" is not a hexadecimal address"},
  }));
  const Analyzer analyzer(profile_of("a 1"));
  CHECK_THAT(error_of([&] { Analysis(analyzer, with_row_filters({}, text)); }),
             Catch::Contains(expected));
}

TEST_CASE("what the profile lacks gets a warning each") {
  const Analyzer analyzer(profile_of("a 1 thread=t k=x"));
  const View view = view_of(R"("threads":["t","u"],"keepLabels":["k=x","k=y"],"tagLeaf":["j"])");
  CHECK(Analysis(analyzer, with_row_filters(view, "hide name=b")).warnings() ==
        std::vector<std::string>{
            R"(the filter "u" matched nothing)", R"(the filter "k=y" matched nothing)",
            R"(no sample has the label "j")", R"(the filter "hide name=b" matched nothing)"});
}

TEST_CASE("samples without a label are under (none), which patterns do not see") {
  const Analyzer analyzer(profile_of("a 1 k=x, a 2"));
  const auto names = [&](const std::string& fields, const Search& search = {}) {
    std::string text;
    const Analysis analysis(analyzer, view_of(R"("tagLeaf":["k"],)" + fields));
    for (const Row& row : top(analysis, {.search = search}).rows) text += row.name + " ";
    return text;
  };
  CHECK(names(R"("granularity":"functions")") == "(none) x a ");
  CHECK(names(R"("granularity":"lines")") == "(none) x a ");
  CHECK(names(R"("granularity":"files")") == "k a.c ");
  CHECK(names(R"("ignore":"none")") == "(none) x a ");
  CHECK(names(R"("granularity":"lines")", {"(none)"}) == "(none) ");
}

TEST_CASE("a search with a key finds one of several namesakes") {
  const Analyzer analyzer(profile_of("f@x.c:1 f@y.c:1 1"));
  const Analysis analysis(analyzer, {});
  for (const Row& row : top(analysis, {.search = {"f"}}).rows) {
    const Top found = top(analysis, {.search = {.text = "f", .key = row.key}});
    REQUIRE(found.rows.size() == 1);
    CHECK(found.rows[0].file == row.file);
    CHECK(exact_row(analysis, row.key) == ExactRow{.name = "f", .defined_in = row.file});
  }
}

TEST_CASE("each label value's filter keeps just that value's samples") {
  ProfileBuilder out;
  out.add_metric({"samples", "count"});
  std::int64_t weight = 1;
  for (const std::string key : {"k", "a=b", "x,y"}) {
    for (const std::string value : {"a", "ab", "a,b", "a=b", "200", "(a|b)"}) {
      out.add_sample(out.stacks().from_root(std::array{out.symbols().location("f")}),
                     std::array{weight *= 2},
                     out.label_set(std::vector{out.text_label(key, value)}));
    }
  }
  const Analyzer analyzer(std::make_shared<const Profile>(std::move(out).finish()));
  for (const Tag& tag : tags({analyzer, {}}, {}).tags) {
    for (const TagValue& value : tag.values) {
      CAPTURE(value.filter);
      const Analysis kept(analyzer, {.keep_labels = {value.filter}});
      CHECK(kept.weights().total(NodeId::root).width() == value.total);
    }
  }
}

}  // namespace
}  // namespace emberline::test
