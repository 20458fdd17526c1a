#include "daemon/fetch/downloads.h"

#include <fstream>

#include <catch2/catch.hpp>

#include "tests/support/profiles.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Oldest first. The files are sparse.
std::vector<fs::path> make_downloads(const fs::path& folder, int count, std::uintmax_t size) {
  std::vector<fs::path> files;
  for (int age = count; age > 0; --age) {
    const fs::path file = download_path(folder, "host.test-heap" + std::to_string(age), true);
    std::ofstream{file}.close();
    fs::resize_file(file, size);
    fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(age));
    files.push_back(mark_as_download(file));
  }
  return files;
}

TEST_CASE("the oldest downloads are pruned") {
  const auto [count, size, kept] = GENERATE(table<int, std::uintmax_t, int>({
      {100, 1, 100},
      {105, 1, 100},
      {40, 32 << 20, 32},
      {12, 512 << 20, 10},
  }));
  const test::TempFolder folder;
  const std::vector<fs::path> files = make_downloads(folder.path(), count, size);
  prune_downloads(folder.path());
  for (int i = 0; i < count; ++i) CHECK(fs::exists(files[i]) == (i >= count - kept));
}

TEST_CASE("what a user has saved among the downloads is never pruned") {
  const test::TempFolder folder;
  const std::vector<fs::path> files = make_downloads(folder.path(), 110, 1);
  const auto old = fs::last_write_time(files[0]);
  const fs::path renamed = folder.path() / ("before-" + files[0].filename().string());
  fs::rename(files[0], renamed);
  fs::rename(folder.write("export", "x"), files[1]);
  std::ofstream(files[2], std::ios::app) << "more";
  const std::vector saved{renamed, files[1], files[2],
                          folder.write("host-heap-20260102-150405-9f3a07.pb.gz", "x"),
                          folder.write("a", "x")};
  for (const fs::path& file : saved) fs::last_write_time(file, old);

  prune_downloads(folder.path());
  for (const fs::path& file : saved) CHECK(fs::exists(file));
  CHECK_FALSE(fs::exists(files[3]));
}

}  // namespace
}  // namespace emberline
