#include <catch2/catch.hpp>

#include "tests/daemon/server/local_daemon.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

using namespace std::chrono_literals;

Json sources(const std::filesystem::path& file) {
  return {{"sources", boost::json::array{file.string()}}};
}

std::string total_of(LocalDaemon& daemon, std::int64_t profile) {
  return text_at(daemon.call("view/top", {{"profile", profile}}), "/total");
}

TEST_CASE("a graph is answered while background work has not even begun") {
  const TempFolder folder;
  const auto file = folder.write("a.folded", "main;f 1\n");
  LocalDaemon daemon(folder.path());
  const std::int64_t profile = daemon.open(file);
  const std::int64_t load = daemon.start("profile/open", sources(file));
  const std::int64_t graph = daemon.start("view/flame", {{"profile", profile}, {"width", 10}});
  daemon.scheduler.run({Lane::loop, Lane::compute});
  CHECK(text_at(daemon.replies.at(graph), "/total") == "1");
  CHECK_FALSE(daemon.replies.contains(load));
}

TEST_CASE("a query that must wait for the source files takes no computing thread") {
  const TempFolder folder;
  LocalDaemon daemon(folder.path());
  daemon.start("profile/open", sources(folder.write("a.folded", "main;f 1\n")));
  daemon.scheduler.run({Lane::loop});
  daemon.scheduler.run({Lane::background});
  const std::int64_t query =
      daemon.start("view/top", {{"profile", 1}, {"view", {{"onlyMyCode", true}}}});
  // The search is queued in the background. A query in the computing lane would hang here.
  daemon.scheduler.run({Lane::loop, Lane::compute});
  CHECK_FALSE(daemon.replies.contains(query));
  daemon.scheduler.run();
  CHECK(text_at(daemon.replies.at(query), "/total") == "1");
}

TEST_CASE("a load that is cancelled after its work is done gets one reply, and opens nothing") {
  const TempFolder folder;
  LocalDaemon daemon(folder.path());
  const std::int64_t load = daemon.start("profile/open", sources(folder.write("a", "f 1\n")));
  daemon.scheduler.run({Lane::loop});
  daemon.server.receive({std::nullopt, "$/cancelRequest", {{"id", load}}});
  daemon.scheduler.run({Lane::background});
  daemon.scheduler.run();
  CHECK(text_at(daemon.replies.at(load), "/code") == "-32800");
  CHECK(text_at(daemon.call("profile/info", {{"profile", 1}}), "/code") == "1003");
}

TEST_CASE("at the end of the input, a running request may finish") {
  const TempFolder folder;
  LocalDaemon daemon(folder.path());
  const std::int64_t load = daemon.start("profile/open", sources(folder.write("a", "f 1\n")));
  daemon.server.end_of_input();
  daemon.scheduler.run({Lane::loop});
  CHECK_FALSE(daemon.exit_status);
  daemon.scheduler.run();
  CHECK(text_at(daemon.replies.at(load), "/profile") == "1");
  CHECK(daemon.exit_status == 0);
}

TEST_CASE("a file that is replaced during its first load is loaded again") {
  const TempFolder folder;
  LocalDaemon daemon(folder.path());
  daemon.start("profile/open", sources(folder.write("a.folded", "old 1\n")));
  daemon.scheduler.run({Lane::loop});
  daemon.scheduler.run({Lane::background});
  // The old file has been read, and the event loop has not yet heard of it.
  folder.write("a.folded", "new 200\n");
  daemon.scheduler.advance(2s);
  CHECK(daemon.notifications["profile/changed"].size() == 1);
  CHECK(total_of(daemon, 1) == "200");
}

TEST_CASE("a reload is refused only if the new file is incomplete") {
  const TempFolder folder;
  LocalDaemon daemon(folder.path());
  const std::string whole = read_whole(testdata("go-search/before.cpu.pb.gz"));
  const std::int64_t profile = daemon.open(folder.write("a", "old 1\n"));

  folder.write("a", whole.substr(0, whole.size() - 4));
  daemon.scheduler.advance(2s);
  CHECK(daemon.notifications["profile/reloadFailed"].size() == 1);
  CHECK(total_of(daemon, profile) == "1");

  folder.write("a", "new 2\na line without a count\nnew 3\nnew 4\nnew 5\n");
  daemon.scheduler.advance(2s);
  CHECK_THAT(text_at(daemon.notifications["profile/changed"].at(0), "/warnings/0"),
             Catch::Contains("skipped"));
  CHECK(total_of(daemon, profile) == "14");
}

TEST_CASE("an error names its field apart from its message") {
  const TempFolder folder;
  LocalDaemon daemon(folder.path());
  const Json error = daemon.call("view/top", {{"profile", daemon.open(folder.write("a", "f 1\n"))},
                                              {"view", {{"showFrom", "("}}}});
  CHECK(text_at(error, "/data/field") == "view.showFrom");
  CHECK_THAT(text_at(error, "/message"), !Catch::Contains("showFrom"));
}

}  // namespace
}  // namespace emberline::test
