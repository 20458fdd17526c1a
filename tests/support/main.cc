#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "core/platform/signals.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  emberline::platform::report_failed_writes_as_errors();
  return Catch::Session().run(argc, argv);
}
