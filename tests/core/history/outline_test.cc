#include "core/history/outline.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/history/route.h"
#include "core/history/spelled_name.h"

namespace emberline {
namespace {

/// Lines are separated by `|`.
std::string as_lines(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return text;
}

TEST_CASE("declarations are told from calls in many languages") {
  const auto [path, text, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"a.c", "static int|parse(char* a,|      int b)|{|  if (ok(a)) {|    use(b);|  }|}",
       "parse@2-8"},
      {"a.c", "int parse(int);|struct node *next(struct node *n) {|out:|#if X|  go();|}",
       "next@2-6"},
      {"a.cc", "__attribute__((cold)) T Grid<T>::at(int i) const { return v[i]; }", "at@1-1"},
      {"a.cc", "void f() {|/* 1 */ a();|}|/*static*/ void N::g()|{|    b();|}", "f@1-3 g@4-7"},
      {"a.cc", "struct V {|  V operator+(V o) const {|    return add(o);|  }|};",
       "V@1-5 operator@2-4"},
      {"a.go", "func (t *Tree) Walk(f func(int)) {|\tdefer func() {|\t}()|\ts := `|raw|`|}",
       "Walk@1-7"},
      {"a.py", "class A:|    @cache|    def f(self,|          x):|        g(x)|    y = h(1)",
       "A@1-6 f@3-5"},
      {"a.js", "const f = (a) => {|  items.map(x => {|  });|};|const n = g(x => x);", "f@1-4"},
      {"a.ts", "class A {|  async load<T>(id: T): Promise<T> {|    it('x', () => {|    });|  }|}",
       "A@1-6 load@2-5"},
      {"a.rs", "pub(crate) fn step<'a>(w: &'a W)|where|    W: X,|{|    go(w);|}", "step@1-6"},
      {"a.java", "public long depth(int[] a) throws E {|  return new Sum(a) {|  };|}", "depth@1-4"},
      {"a.jl", "norm(v) = sqrt(v)|function step!(b)|    push!(b, 1)|end", "norm@1-1 step@2-4"},
      {"a.rb", "def self.parse(x)|  run(x)|end", "parse@1-3"},
  }));
  CAPTURE(text);
  const Outline outline(as_lines(text), path);
  std::vector<std::string> found;
  for (const auto& [name, lines] : outline.declarations()) {
    for (const std::int32_t line : lines)
      found.push_back(fmt::format("{}@{}-{}", name, line, outline.block(line).last));
  }
  CHECK(join(found, " ") == expected);
}

TEST_CASE("comments are not code, and what only looks like a comment is") {
  const auto [path, text, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"a.c", "// a|/* b|c */ d||#define E|f /* g */", "--c-cc"},
      {"a.c", "s = \"/* \\\" //\";|t;", "cc"},
      {"a.js", "r = /[/*]/;|t;|u = `|// v|`", "ccccc"},
      {"a.py", "def f():|    \"\"\"Doc|    more\"\"\"|    # c|    x = a // b", "c---c"},
      {"a.py", "q = (|    \"\"\"select|# x\"\"\"|)", "cccc"},
      {"a.jl", "#=|a|=#|b", "---c"},
      {"a.c", "a\r|\r|// b\r|c", "c--c"},
  }));
  CAPTURE(text);
  const Outline outline(as_lines(text), path);
  std::string kinds;
  for (std::int32_t line = 1; line <= outline.size(); ++line)
    kinds += outline.is_code(line) ? 'c' : '-';
  CHECK(kinds == expected);
}

TEST_CASE("a function's name is spelled as in its source") {
  // A closure is marked with `in`.
  const auto [name, expected] = GENERATE(table<std::string, std::string>({
      {"example.com/search/index.(*Index).Suggest", "Suggest"},
      {"index.merge[go.shape.float64]", "merge"},
      {"index.Suggest.func1.2", "in Suggest"},
      {"main.run.Walk.5", "in Walk"},
      {"main.init.0", ""},
      {"rm::Scene<double>::distance(V const&) const", "distance"},
      {"rm::Vec3<double>::operator<", "operator"},
      {"main::{lambda()#1}::operator()", "in main"},
      {"random_word[abi:cxx11]", "random_word"},
      {"solve.constprop.0", "solve"},
      {"<World as Step>::step::{{closure}}::h0123456789abcdef", "in step"},
      {"market.Book.depth(long[], int)", "depth"},
      {"market.Book.lambda$depth$0(long)", "in depth"},
      {"market.Book.<init>()", "in Book"},
      {"step!", "step"},
      {"render:25", "render"},
      {"(anonymous):25", ""},
      {"<module>", ""},
      {">", ""},
  }));
  const SpelledName spelled(name);
  CHECK((spelled.is_nested && !spelled.word.empty() ? "in " : "") + spelled.word == expected);
}

TEST_CASE("a function that has left the file leaves no line behind") {
  const std::string gone = "int gone() {|  compute_one();|  return 0;|}|";
  const Route route(
      as_lines("int first() {|}|" + gone),
      as_lines("int first() {|}|int other() {|  something_else(1, 2);|  return 0;|}|"), "a.c");
  CHECK(route.to(2).line == 2);
  for (std::int32_t line = 3; line <= 6; ++line) CHECK(route.to(line).line == 0);
  CHECK(route.place_of_removed(5) == 3);
}

TEST_CASE("a line passes into another function only if it is distinctive, or was extracted") {
  const auto target = [](const std::string& line, const std::string& call) {
    const std::string other = "int g() {|  " + line + "|  c();|}|";
    return Route(as_lines("int f() {|  a();|  " + line + "|  b();|}|"),
                 as_lines("int f() {|  a();|  b();|  " + call + "|}|" + other), "a.c")
        .to(3)
        .line;
  };
  CHECK(target("i++;", "h();") == 0);
  CHECK(target("i++;", "g();") == 7);
  CHECK(target("checksum = update_checksum(checksum);", "h();") == 7);
}

TEST_CASE("functions that were joined into one line both lead to it") {
  for (const auto& [first, second] : {std::pair("f", "g"), {"g", "f"}}) {
    const std::string one = std::string("int ") + first + "() { return 1; }";
    const std::string other = std::string("int ") + second + "() { return 2; }";
    const Route route(as_lines(join({one, other}, "||||")), as_lines(join({one, other}, " ")),
                      "a.c");
    CHECK(route.to(1).line == 1);
    CHECK(route.to(5).line == 1);
  }
}

TEST_CASE("a function that was only renamed has not left") {
  const Route route(as_lines("int old() {|  compute_one();|}|"),
                    as_lines("int fresh() {|  compute_one();|}|"), "a.c");
  CHECK(route.departed().empty());
  CHECK(route.to(2).line == 2);
}

}  // namespace
}  // namespace emberline
