#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "core/platform/environment.h"
#include "core/platform/signals.h"
#include "tests/support/profiles.h"
#include "tests/support/stand_in_tool.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  emberline::platform::prepare_process();
  emberline::test::stand_in_tool.path = std::filesystem::absolute(argv[0]).make_preferred();
  if (argc > 2 && argv[1] == emberline::test::kToolFlag) {
    return emberline::test::play_tool(std::vector<std::string>(argv + 2, argv + argc));
  }
  // Tests must not read or fill the user's own cache.
  const emberline::test::TempFolder cache;
  emberline::platform::set_variable("XDG_CACHE_HOME", cache.path().string());
  return Catch::Session().run(argc, argv);
}
