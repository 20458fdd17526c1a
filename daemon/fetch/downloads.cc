#include "daemon/fetch/downloads.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <random>
#include <vector>

#include <boost/crc.hpp>
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "core/base/error.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMarkDigits = 6;

struct KeptFile {
  fs::file_time_type modified;
  std::uint64_t size = 0;
  /// The path that it has if it is a download.
  fs::path marked;
};

/// Nothing if it is not a regular file whose name has the room for a mark.
std::optional<KeptFile> inspect(const fs::path& file) {
  std::string name = file.filename().string();
  const std::size_t end = name.find('.');
  struct stat status{};
  if (end == name.npos || end < kMarkDigits || lstat(file.c_str(), &status) != 0 ||
      !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  std::error_code ignored;
  const fs::file_time_type modified = fs::last_write_time(file, ignored);
  name.erase(end - kMarkDigits, kMarkDigits);
  const std::string facts = fmt::format("{} {} {} {}", name, status.st_ino, status.st_size,
                                        modified.time_since_epoch().count());
  boost::crc_32_type checksum;
  checksum.process_bytes(facts.data(), facts.size());
  name.insert(end - kMarkDigits, fmt::format("{:06x}", checksum.checksum() & 0xffffff));
  return KeptFile{modified, static_cast<std::uint64_t>(status.st_size), file.parent_path() / name};
}

}  // namespace

fs::path download_folder() {
  const char* const cache = std::getenv("XDG_CACHE_HOME");
  const char* const home = std::getenv("HOME");
  const bool has_cache = cache != nullptr && *cache == '/';
  if (!has_cache && (home == nullptr || *home == '\0')) {
    throw bad_input("there is no folder to keep it in; set XDG_CACHE_HOME or HOME");
  }
  fs::path folder = (has_cache ? cache : fs::path(home) / ".cache") / "emberline/downloads";
  // A profile can hold secrets, so the folder is the user's alone.
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) throw bad_input("cannot make the folder " + folder.string() + ": " + error.message());
  return folder;
}

fs::path download_path(const fs::path& folder, std::string_view label, bool is_gzip) {
  constexpr std::size_t kLongestLabel = 100;
  std::string stem(label.substr(0, kLongestLabel));
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return folder / fmt::format("{}-{:%Y%m%d-%H%M%S}-{:06x}{}", stem,
                              fmt::localtime(std::time(nullptr)), std::random_device()() & 0xffffff,
                              is_gzip ? ".pb.gz" : ".prof");
}

fs::path mark_as_download(const fs::path& file) {
  const std::optional<KeptFile> kept = inspect(file);
  std::error_code error;
  if (kept) fs::rename(file, kept->marked, error);
  return kept && !error ? kept->marked : file;
}

void prune_downloads(const fs::path& folder) {
  constexpr std::size_t kAlwaysKept = 10;
  constexpr std::size_t kMostFiles = 100;
  constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30;
  std::vector<KeptFile> downloads;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    const std::optional<KeptFile> kept = inspect(entry->path());
    if (kept && kept->marked == entry->path()) downloads.push_back(*kept);
  }
  std::ranges::sort(downloads, std::greater{}, &KeptFile::modified);
  std::uint64_t bytes = 0;
  for (std::size_t newer = 0; newer < downloads.size(); ++newer) {
    bytes += downloads[newer].size;
    if (newer < kAlwaysKept || (newer < kMostFiles && bytes <= kMostBytes)) continue;
    fs::remove(downloads[newer].marked, error);
  }
}

}  // namespace emberline
