#include "core/native/jvm_lines.h"

#include <catch2/catch.hpp>

#include "core/base/text.h"
#include "core/native/class_file.h"
#include "core/native/smap.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

std::string pantry_class() { return read_whole(testdata("kotlin-jfr/out/pantry/PantryKt.class")); }

/// Corrects a profile with one sample on each of these lines of `restock`.
Read corrected(const std::vector<int>& lines, const BinarySearch& search) {
  std::vector<std::string> stacks;
  stacks.reserve(lines.size());
  for (const int line : lines) {
    stacks.push_back("pantry.PantryKt.restock(int)@pantry/PantryKt.java:" + std::to_string(line) +
                     " 1");
  }
  const auto profile = std::const_pointer_cast<Profile>(profile_of(join(stacks, ", ")));
  Warnings warnings;
  native::correct_jvm_lines(profile->symbols, search, warnings, {});
  return {std::move(*profile), join(texts_of(warnings.list()), "; ")};
}

TEST_CASE("a line of a Kotlin inline function becomes the call and the line that ran") {
  const TempFolder folder;
  const std::string jar =
      folder
          .write("app.jar", zipped({{"META-INF/MANIFEST.MF", "a"},
                                    {"BOOT-INF/classes/pantry/PantryKt.class", pantry_class()}}))
          .string();
  const std::vector<BinarySearch> searches{
      {.options = {.binaries = {testdata("kotlin-jfr/out").string()}}},
      {.options = {.binaries = {jar}}},
      {.folders = {testdata("kotlin-jfr")}}};
  for (const BinarySearch& search : searches) {
    const Read read = corrected({4, 15, 19}, search);
    CHECK(stacks_of(read.profile) ==
          "pantry.PantryKt.restock(int)@pantry/Pantry.kt:4 1, "
          "pantry.PantryKt.restock(int)@pantry/Pantry.kt:5|"
          "pantry.ToolsKt.repeatOdd@pantry/Tools.kt:4 1, "
          "pantry.PantryKt.restock(int)@pantry/Pantry.kt:6|"
          "pantry.ToolsKt.blend@pantry/Tools.kt:10 1");
    CHECK(read.warnings.empty());
  }
}

TEST_CASE("a class file from another build, or a damaged jar, is reported and not used") {
  const std::string unchanged = "pantry.PantryKt.restock(int)@pantry/PantryKt.java:19 1";
  // Line 11 is in the class, but in another method.
  const Read stale = corrected({11, 19}, {.folders = {testdata("kotlin-jfr")}});
  CHECK_THAT(stacks_of(stale.profile), Catch::EndsWith(unchanged));
  CHECK_THAT(stale.warnings, Catch::Contains("PantryKt.class is from another build"));

  const TempFolder folder;
  const std::string jar =
      folder.write("a.jar", zipped({{"pantry/PantryKt.class", pantry_class()}}).substr(0, 300))
          .string();
  const Read cut = corrected({19}, {.options = {.binaries = {jar}}});
  CHECK(stacks_of(cut.profile) == unchanged);
  CHECK_THAT(cut.warnings, Catch::Contains("cut short"));
}

TEST_CASE("a class file is used only if it is whole, and damage never crashes its parser") {
  const std::string bytes = pantry_class();
  CHECK(native::parse_class_file(bytes).value().source_file == "Pantry.kt");
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    CHECK_FALSE(native::parse_class_file(bytes.substr(0, at)));
    std::string damaged = bytes;
    damaged[at] = '\xff';
    if (const auto file = native::parse_class_file(damaged))
      CHECK(
          native::Smap(file->debug_extension).source_of(19).value_or(native::Smap::Place{}).line >=
          0);
  }
}

TEST_CASE("an SMAP gives a line's source and its call") {
  const native::Smap smap(
      "SMAP\nA.kt\nKotlin\n*S Kotlin\n*F\n+ 1 A.kt\np/AKt\n2 my B.kt\n*L\n1#1,9:1\n20#2,2:10\n"
      "30,2:12,2\nnonsense\n*E\n*S KotlinDebug\n*F\n+ 1 A.kt\np/AKt\n*L\n3#1:10,2\n5#1,4:12\n*E\n");
  const auto text = [](const std::optional<native::Smap::Place>& place) {
    return place ? std::string(place->file) + ":" + std::to_string(place->line) : "";
  };
  const auto [line, source, call] = GENERATE(table<int, std::string, std::string>({
      {9, "A.kt:9", ""},
      {11, "my B.kt:21", "A.kt:3"},
      {13, "my B.kt:30", "A.kt:5"},
      {14, "my B.kt:31", "A.kt:5"},
      {16, "", ""},
      {0, "", ""},
  }));
  CHECK(text(smap.source_of(line)) == source);
  CHECK(text(smap.call_of(line)) == call);
}

}  // namespace
}  // namespace emberline::test
