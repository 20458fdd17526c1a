#include "core/history/kept_texts.h"

#include <catch2/catch.hpp>

#include "core/io/fingerprint.h"
#include "tests/support/profiles.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

KeptText kept_of(const std::string& text) {
  return {
      {std::make_shared<const std::string>(text), "abc", "A \"subject\"", 7, {3}}, "home", true};
}

TEST_CASE("a kept text is read back byte for byte, and only by its user") {
  const test::TempFolder cache;
  const std::string text("caf\xe9\r\n\0\n", 8);
  KeptTexts(cache.path() / "texts", "run").keep("a.c", kept_of(text));
  const auto kept = KeptTexts(cache.path() / "texts", "run").find("a.c");
  REQUIRE(kept);
  CHECK(*kept->version.text == text);
  CHECK(kept->version.subject == "A \"subject\"");
  CHECK_FALSE(KeptTexts(cache.path() / "texts", "other run").find("a.c"));
  // Windows has no modes, and keeps a user's cache folder private by itself.
  if (!platform::kIsWindows) {
    CHECK(fs::status(cache.path() / "texts").permissions() == fs::perms::owner_all);
  }
}

TEST_CASE("version 1 of the format is read, unless it is damaged") {
  const test::TempFolder cache;
  const std::string header =
      R"({"checksum":"995dc9bbdf1939fa","commit":"abc","subject":"S","time":7,"doubtfulLines":[3],)"
      R"("home":"h","settled":true,"searched":""})";
  const auto find = [&](const std::string& bytes) {
    cache.write("v1/run/995dc9bbdf1939fa", bytes);
    return KeptTexts(cache.path(), "run").find("123456789");
  };
  const auto kept = find(header + "\n123456789");
  REQUIRE(kept);
  CHECK((kept->is_settled && kept->version.commit == "abc" && kept->version.time == 7));
  for (const std::string& damaged :
       {header + "\n1234", header, std::string(), std::string("{}\n")}) {
    CHECK_FALSE(find(damaged));
  }
}

TEST_CASE("the runs that were used longest ago make room") {
  const test::TempFolder cache;
  constexpr std::uint64_t kLimit = std::uint64_t{16} * 4096;
  for (int run = 0; run < 10; ++run) {
    KeptTexts store(cache.path(), std::to_string(run), kLimit);
    for (int file = 0; file < 9; ++file) store.keep(std::to_string(file), kept_of("x"));
    CHECK(store.find("8"));
    fs::last_write_time(cache.path() / "v1" / std::to_string(run),
                        fs::file_time_type::clock::now() - std::chrono::hours(10 - run));
    CHECK(KeptTexts(cache.path(), "0").find("0"));
  }
  CHECK(std::ranges::count_if(fs::recursive_directory_iterator(cache.path()),
                              [](const auto& entry) { return entry.is_regular_file(); }) == 16);
  CHECK(KeptTexts(cache.path(), "9").find("0"));
  CHECK_FALSE(KeptTexts(cache.path(), "1").find("0"));
}

TEST_CASE("a store that cannot be written still remembers") {
  const test::TempFolder cache;
  KeptTexts store(cache.write("a file", "") / "texts", "run");
  store.keep("a.c", kept_of("x"));
  CHECK(store.find("a.c"));
}

TEST_CASE("a fingerprint depends on a file's content alone") {
  const test::TempFolder folder;
  const std::string large(200'000, 'x');
  CHECK(fingerprint_of(folder.write("a", large)) == fingerprint_of(folder.write("b", large)));
  CHECK(fingerprint_of(folder.write("a", large + "1")) !=
        fingerprint_of(folder.write("b", large + "2")));
  CHECK(fingerprint_of(folder.path() / "missing").empty());
}

}  // namespace
}  // namespace emberline
