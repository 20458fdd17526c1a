#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "core/platform/signals.h"
#include "tests/support/profiles.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  emberline::platform::report_failed_writes_as_errors();
  // Tests must not read or fill the user's own cache.
  const emberline::test::TempFolder cache;
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  return Catch::Session().run(argc, argv);
}
