#include <catch2/catch.hpp>

#include "core/io/uri.h"
#include "tests/daemon/server/local_daemon.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

namespace fs = std::filesystem;

Json document_of(const fs::path& file) { return {{"uri", path_to_uri(file)}}; }

std::string hover_text(LocalDaemon& daemon, const fs::path& file, int line) {
  const Json hover = daemon.call(
      "textDocument/hover",
      {{"textDocument", document_of(file)}, {"position", {{"line", line - 1}, {"character", 0}}}});
  return text_at(hover, "/contents/value");
}

TEST_CASE("callers of one name are told apart in a hover") {
  const TempFolder folder;
  for (const char* name : {"src/a/index.js", "src/b/index.js"}) {
    folder.write(name, "function run() {\n  work();\n}\n");
  }
  const fs::path work = folder.write("work.js", "function work() {\n  spin();\n}\n");
  LocalDaemon daemon(folder.path());
  daemon.open(folder.write("p.folded",
                           "run (src/a/index.js:2);work (work.js:2) 30\n"
                           "run (src/b/index.js:2);work (work.js:2) 10\n"));
  CHECK_THAT(
      hover_text(daemon, work, 2),
      Catch::Contains("[run (a/index.js)](" + path_to_uri(folder.path() / "src/a/index.js") +
                      "#L2) | &emsp;30 (75.0%)") &&
          Catch::Contains("[run (b/index.js)](" + path_to_uri(folder.path() / "src/b/index.js") +
                          "#L2) | &emsp;10 (25.0%)"));
}

TEST_CASE("a caller or callee whose line cannot be found is given none") {
  const TempFolder folder;
  folder.write("other.py", "# Both functions have been removed.\n");
  const fs::path work = folder.write("work.py", "def work():\n  inner()\n");
  LocalDaemon daemon(folder.path());
  daemon.open(
      folder.write("p.folded", "outer (other.py:70);work (work.py:2);inner (other.py:90) 1\n"));
  CHECK_THAT(hover_text(daemon, work, 2),
             Catch::Contains("| outer |") && Catch::Contains("| inner |"));
}

TEST_CASE("a file that is open under two names has each document's own lines") {
  const TempFolder folder;
  const std::string text = "def f():\n  spin()\n";
  const fs::path file = folder.write("a.py", text);
  // On Windows a name in another case is the same file.
  const fs::path link = folder.path() / (platform::kIsWindows ? "A.py" : "link.py");
  if (!platform::kIsWindows) fs::create_symlink(file, link);
  LocalDaemon daemon(folder.path());
  const std::int64_t profile = daemon.open(folder.write("p.folded", "f (a.py:2) 1\n"));
  const auto line_in = [&](const fs::path& path) {
    return text_at(
        daemon.call("source/lineCosts", {{"profile", profile}, {"uri", path_to_uri(path)}}),
        "/lines/0/line");
  };
  const auto [edited, other] =
      GENERATE(true, false) ? std::pair(file, link) : std::pair(link, file);
  for (const fs::path& path : {file, link}) {
    daemon.notify("textDocument/didOpen",
                  {{"textDocument", {{"uri", path_to_uri(path)}, {"text", text}}}});
  }
  daemon.notify("textDocument/didChange",
                {{"textDocument", document_of(edited)},
                 {"contentChanges", boost::json::array{Json{{"text", "\n\n" + text}}}}});
  CHECK(line_in(edited) == "4");
  CHECK(line_in(other) == "2");
  daemon.notify("textDocument/didClose", {{"textDocument", document_of(other)}});
  CHECK(line_in(edited) == "4");
}

TEST_CASE("the command emberline.open finds a file from the workspace") {
  const TempFolder folder;
  const fs::path file = folder.write("run:8080", "f 1\n");
  LocalDaemon daemon(folder.path());
  for (const std::string& name : {std::string("run:8080"), file.string(), path_to_uri(file)}) {
    const Json opened =
        daemon.call("workspace/executeCommand",
                    {{"command", "emberline.open"}, {"arguments", boost::json::array{name}}});
    CHECK(text_at(opened, "/sources/0") == file.string());
  }
}

}  // namespace
}  // namespace emberline::test
