#include "core/tools/tool.h"

#include <array>
#include <thread>

#include <catch2/catch.hpp>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "tests/support/profiles.h"
#include "tests/support/stand_in_tool.h"

namespace emberline::test {
namespace {

std::vector<std::string> playing(std::vector<std::string> words) {
  words.emplace(words.begin(), kToolFlag);
  return words;
}

std::string output_of(ToolRun& run) {
  std::string all;
  std::array<char, 4096> chunk{};
  while (const std::size_t count = run.read(chunk)) all.append(chunk.data(), count);
  return all;
}

TEST_CASE("a tool gets its arguments, variables and input unchanged") {
  const std::vector<std::string> words{"echo", "",     "a b",       R"(C:\a b\)", R"(say \"x")",
                                       "*.c",  "%OS%", "prøf 日本", "$HOME;&"};
  Tool tool = stand_in_tool;
  tool.variables["GREETING"] = "grüß dich";
  // This is more than a pipe holds, in either direction.
  const std::string input(300'000, 'x');
  ToolRun run(tool, playing(words), input, {});
  CHECK(output_of(run) ==
        join({words.begin() + 1, words.end()}, "|") + "|grüß dich|" + input + "|");
  CHECK(run.damage().empty());
}

TEST_CASE("a tool that fails is quoted, and one that is missing is named") {
  ToolRun run(stand_in_tool, playing({"fail"}), "", {});
  CHECK(output_of(run).empty());
  CHECK(run.damage() == "stand-in failed: no such luck");
  CHECK_THROWS_WITH(ToolRun({.path = "/absent/tool"}, {}, "", {}),
                    Catch::Contains("tool could not be started"));
}

TEST_CASE("cancelling a tool ends the processes that it has started") {
  const TempFolder folder;
  const std::filesystem::path held = folder.write("held", "");
  {
    std::stop_source stop;
    ToolRun run(stand_in_tool, playing({"parent", held.string()}), "", stop.get_token());
    std::array<char, 1> letter{};
    REQUIRE(run.read(letter) == 1);
    REQUIRE(platform::is_open_for_writing(held));
    stop.request_stop();
    CHECK_THROWS_WITH(output_of(run), "cancelled");
  }
  // A process that has been killed takes a moment to go.
  for (int tries = 0; tries < 6000 && platform::is_open_for_writing(held); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  CHECK_FALSE(platform::is_open_for_writing(held));
}

}  // namespace
}  // namespace emberline::test
