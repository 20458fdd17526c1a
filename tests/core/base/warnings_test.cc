#include "core/base/warnings.h"

#include <catch2/catch.hpp>

namespace emberline {
namespace {

TEST_CASE("a reason for skipping keeps its count when there are too many reasons to list") {
  Warnings warnings;
  for (int i = 0; i < 103; ++i) warnings.skipped("reason " + std::to_string(i), "line", i);
  warnings.skipped("reason 0", "line", 200);
  const std::vector<Warning> list = warnings.list();
  REQUIRE(list.size() == 101);
  CHECK(list.front().text == "skipped 2 records: reason 0 (first at line 0)");
  CHECK(list.back().text == "skipped 3 records: damaged in other ways (first at line 100)");
}

TEST_CASE("the list says when warnings were left off it") {
  Warnings warnings;
  for (int i = 0; i < 100; ++i) warnings.note(std::to_string(i));
  warnings.note("0");
  CHECK(warnings.list().size() == 100);
  warnings.note("one more");
  warnings.note("another");
  REQUIRE(warnings.list().size() == 101);
  CHECK(warnings.list().back().text == "there are more warnings than can be listed");
}

}  // namespace
}  // namespace emberline
