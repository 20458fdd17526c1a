#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>

#include "core/io/uri.h"
#include "daemon/cli/invocation.h"
#include "tests/daemon/server/local_daemon.h"
#include "tests/support/profiles.h"

// What differs between LSP clients: their capabilities, ranges and command lines.
namespace emberline::test {
namespace {

struct SmallProject {
  TempFolder folder;
  Json document{{"uri", path_to_uri(folder.write("a.py", "def f_x():\n  g()\ndef g():\n  h()\n"))}};
  std::string profile =
      folder.write("p.folded", "f_x (a.py:2);g (a.py:4) 3\nf_x (a.py:2) 1\n").string();

  Json hints_from(Position start = {0, 0}, Position end = {9, 0}) const {
    return {{"textDocument", document}, {"range", to_json(Range{start, end})}};
  }
  Json hover_at(std::uint32_t line) const {
    return {{"textDocument", document}, {"position", to_json(Position{line, 0})}};
  }
};

Json open_command(const std::string& file) {
  return {{"command", "emberline.open"}, {"arguments", boost::json::array{file}}};
}

TEST_CASE("hints lie within the requested range") {
  const SmallProject project;
  LocalDaemon daemon(project.folder.path());
  daemon.open(project.profile);
  const auto lines = [&](Position start, Position end) {
    const Json hints = daemon.call("textDocument/inlayHint", project.hints_from(start, end));
    std::string text;
    for (const Json& hint : hints.as_array()) text += text_at(hint, "/position/line");
    return text;
  };
  CHECK(lines({0, 0}, {4, 0}) == "13");
  CHECK(lines({0, 0}, {3, 0}) == "1");
  CHECK(lines({1, 5}, {3, 5}) == "13");
  CHECK(lines({2, 0}, {3, 5}) == "3");
}

TEST_CASE("a hover is in the format that the client prefers") {
  const auto [formats, is_plain] = GENERATE(table<std::string, bool>({
      {R"(["plaintext"])", true},
      {R"(["html","plaintext","markdown"])", true},
      {R"(["markdown","plaintext"])", false},
      {"null", false},
  }));
  const SmallProject project;
  LocalDaemon daemon(
      project.folder.path(), {},
      {{"capabilities",
        boost::json::parse(R"({"textDocument":{"hover":{"contentFormat":)" + formats + "}}}")}});
  daemon.open(project.profile);
  const Json hover = daemon.call("textDocument/hover", project.hover_at(3));
  CHECK(text_at(hover, "/contents/kind") == (is_plain ? "plaintext" : "markdown"));
  CHECK_THAT(text_at(hover, "/contents/value"),
             Catch::StartsWith(is_plain ? "Line 4 in p.folded\n\n"
                                          "              Self      Total\n"
                                          "samples  3 (75.0%)  3 (75.0%)\n\n"
                                          "Called from\n"
                                          "f_x          3 (75.0%)"
                                        : "**Line 4** in p.folded\n\n| | Self | Total |\n"));
}

TEST_CASE("a call's line does not stand for its function in a hover") {
  const SmallProject project;
  LocalDaemon daemon(project.folder.path());
  daemon.open(project.folder.write("cachegrind.out",
                                   "creator: xdebug 3\nevents: T\nfl=a.py\nfn=g\n3 3\nfn=f_x\n1 1\n"
                                   "cfn=g\ncalls=1 0\n2 3\nsummary: 4\n"));
  const auto text = [&](std::uint32_t line) {
    return text_at(daemon.call("textDocument/hover", project.hover_at(line)), "/contents/value");
  };
  CHECK_THAT(text(0), Catch::StartsWith("**This function**"));
  CHECK_THAT(text(1), Catch::StartsWith("**The calls on line 2**"));
}

TEST_CASE("hints and lenses wait for a load if the client cannot be told to ask again") {
  const SmallProject project;
  const bool is_initial = GENERATE(true, false);
  const bool loads = GENERATE(true, false);
  const std::string input = loads ? project.profile : "absent";
  boost::json::object options;
  if (is_initial) options["profiles"] = boost::json::array{input};
  LocalDaemon daemon(project.folder.path(), {}, {{"initializationOptions", options}});
  if (!is_initial) daemon.start("workspace/executeCommand", open_command(input));

  const std::int64_t hints = daemon.start("textDocument/inlayHint", project.hints_from());
  const std::int64_t lenses = daemon.start("textDocument/codeLens", project.hints_from());
  const std::int64_t cancelled = daemon.start("textDocument/inlayHint", project.hints_from());
  daemon.server.receive({std::nullopt, "$/cancelRequest", {{"id", cancelled}}});
  daemon.scheduler.run({Lane::loop});
  CHECK(text_at(daemon.replies.at(cancelled), "/code") == "-32800");
  daemon.scheduler.run();
  CHECK(daemon.replies.at(hints).as_array().size() == (loads ? 2 : 0));
  CHECK(daemon.replies.at(lenses).as_array().size() == (loads ? 2 : 0));
}

TEST_CASE("the server takes the id of its client's process") {
  using Words = std::vector<std::string>;
  for (const Words& words :
       {Words{"--stdio", "--clientProcessId=12"}, Words{"--clientProcessId", "12", "serve"}}) {
    CHECK(parse_invocation(words).command == Command::serve);
  }
  for (const Words& words :
       {Words{"serve", "--clientProcessId"}, Words{"--clientProcessId", "serve"}}) {
    CHECK_THROWS_WITH(parse_invocation(words), Catch::Contains("needs the id of a process"));
  }
}

}  // namespace
}  // namespace emberline::test
