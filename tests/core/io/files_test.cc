#include <catch2/catch.hpp>

#include "core/io/pending_file.h"
#include "core/io/text_file.h"
#include "core/io/uri.h"
#include "core/platform/memory.h"
#include "tests/support/profiles.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

TEST_CASE("positions count UTF-16 units") {
  const std::string text = "é😀x\r\nab";
  CHECK(offset_of(text, 0, 3) == 6);
  CHECK(offset_of(text, 0, 99) == 7);
  CHECK(offset_of(text, 1, 1) == 10);
  CHECK(offset_of(text, 9, 0) == text.size());
}

TEST_CASE("a path survives being a URI") {
  const fs::path path = "/a b/(é)#?%20.c";
  CHECK(path_to_uri(path) == "file:///a%20b/%28%C3%A9%29%23%3F%2520.c");
  CHECK(uri_to_path(path_to_uri(path)) == path);
}

TEST_CASE("a file URI gives its path, however it was written") {
  const auto [uri, path] = GENERATE(table<std::string, std::string>({
      {"file:///a/b%20c", "/a/b c"},
      {"file:///a b/é#1/100%.c", "/a b/é#1/100%.c"},
      {"file:/a/b", "/a/b"},
      {"file://localhost/a", "/a"},
      {"file://host/a", "//host/a"},
      {"file:///c%3A/a?v=1", "c:/a"},
      {"/not/a%20uri", "/not/a%20uri"},
  }));
  CHECK(uri_to_path_text(uri) == path);
}

TEST_CASE("a pending file appears whole or not at all") {
  const test::TempFolder folder;
  const fs::path target = folder.write("out", "old");
  const bool commits = GENERATE(false, true);
  {
    PendingFile file(target);
    file.write("new");
    CHECK(test::read_whole(target) == "old");
    if (commits) file.commit();
  }
  CHECK(test::read_whole(target) == (commits ? "new" : "old"));
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a container's memory limit is found") {
  using Files = std::map<std::string, std::string>;
  const auto [why, groups, files, expected] =
      GENERATE(table<std::string, std::string, Files, std::uint64_t>({
          {"none", "0::/\n", {{"memory.max", "max\n"}}, 0},
          {"the container's own", "0::/\n", {{"memory.max", "1000\n"}}, 1000},
          {"a lower one above",
           "0::/a/b\n",
           {{"a/memory.max", "500\n"}, {"a/b/memory.max", "900\n"}},
           500},
          {"version 1, under the host's path",
           "5:cpu:/docker/x\n4:memory:/docker/x\n",
           {{"memory/memory.limit_in_bytes", "700\n"}},
           700},
      }));
  CAPTURE(why);
  const test::TempFolder root;
  root.write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) root.write("sys/fs/cgroup/" + name, text);
  CHECK(platform::control_group_limit(root.path()).value_or(0) == expected);
}

}  // namespace
}  // namespace emberline
