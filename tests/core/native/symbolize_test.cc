#include "core/native/symbolize.h"

#include <catch2/catch.hpp>

#include "core/base/text.h"
#include "core/model/profile_builder.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

// tests/e2e/test_native.py symbolizes programs that it builds and records.
namespace emberline::test {
namespace {

std::string warnings_of_symbolizing(Profile& profile, const BinarySearch& search) {
  Warnings warnings;
  native::symbolize(profile, search, warnings, {});
  return join(texts_of(warnings.list()), "; ");
}

TEST_CASE("a build id that cannot be compared is reported") {
  Profile profile = read_bytes(read_whole(testdata("cpp-gperftools/cpu.prof"))).profile;
  profile.symbols.mappings[MappingId{1}].build_id = profile.symbols.strings.intern("go/build-id");
  CHECK_THAT(
      warnings_of_symbolizing(
          profile, {.options = {.binaries = {testdata("cpp-gperftools/heatflow").string()}}}),
      Catch::Contains("\"go/build-id\", is not a hexadecimal id"));
  CHECK_THAT(stacks_of(profile), Catch::Contains("smooth"));
}

TEST_CASE("a missing binary of named frames is reported only if it would give them lines") {
  const auto warnings_for = [](std::string_view source, std::int32_t other_line) {
    ProfileBuilder out;
    out.add_metric({"samples", "count"});
    SymbolBuilder& symbols = out.symbols();
    const MappingId mapping = symbols.mapping({.file = symbols.string("/absent/app")});
    const FunctionId function = symbols.function({symbols.string("f"), symbols.string(source)});
    for (const Frame frame : {Frame{function}, Frame{.function = function, .line = other_line}})
      symbols.location({&frame, 1}, mapping, 0x1000 + frame.line);
    Profile profile = std::move(out).finish();
    return warnings_of_symbolizing(profile, {});
  };
  CHECK(warnings_for("a.c", 0) == "/absent/app was not found, so its functions have no lines");
  CHECK(warnings_for("", 0).empty());
  CHECK(warnings_for("a.c", 7).empty());
}

TEST_CASE("only mappings that need a binary count towards the limit, which is reported") {
  const bool are_used = GENERATE(false, true);
  const TempFolder folder;
  ProfileBuilder out;
  out.add_metric({"samples", "count"});
  constexpr int kMappings = 5002;
  for (int i = 1; i <= kMappings; ++i) {
    const std::string file = (folder.path() / ("absent" + std::to_string(i))).string();
    const MappingId mapping = out.symbols().mapping({.file = out.symbols().string(file)});
    if (are_used || i == kMappings) out.symbols().location({}, mapping, 0x1000);
  }
  Profile profile = std::move(out).finish();
  CHECK_THAT(warnings_of_symbolizing(profile, {}),
             Catch::Contains(are_used ? "only 5000 of the profile's 5002 mappings"
                                      : "absent5002 was not found"));
}

}  // namespace
}  // namespace emberline::test
