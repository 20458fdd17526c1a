#include <catch2/catch.hpp>

#include "tests/fuzz/targets.h"
#include "tests/support/profiles.h"

namespace emberline::fuzz {
namespace {

namespace fs = std::filesystem;

TEST_CASE("the fuzzers' seeds and past findings do no harm") {
  const fs::path inputs = fs::path(EMBERLINE_SOURCE_DIR) / "tests/fuzz/inputs";
  REQUIRE(std::distance(fs::directory_iterator(inputs), {}) == std::ssize(targets()));
  for (const Target& target : targets()) {
    for (const fs::directory_entry& entry : fs::directory_iterator(inputs / target.name)) {
      const fs::path& file = entry.path();
      const bool is_seed = file.filename().string().starts_with("seed-");
      CAPTURE(file);
      CHECK(target.run(test::read_whole(file), is_seed ? Effort::quick : Effort::thorough));
    }
  }
}

}  // namespace
}  // namespace emberline::fuzz
