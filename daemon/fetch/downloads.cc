#include "daemon/fetch/downloads.h"

#include <algorithm>
#include <optional>
#include <random>
#include <vector>

#include <boost/crc.hpp>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/io/pending_file.h"
#include "core/platform/environment.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMarkDigits = 6;

struct KeptFile {
  fs::file_time_type modified;
  std::uint64_t size = 0;
  /// The path with the right mark in it. A download that nobody has touched has this path.
  fs::path marked;
};

/// The result is absent unless `file` is a regular file whose name is long enough for a mark.
std::optional<KeptFile> inspect(const fs::path& file) {
  std::string name = file.filename().string();
  const std::size_t end = name.find('.');
  std::error_code ignored;
  if (end == name.npos || end < kMarkDigits ||
      !is_regular_file(fs::symlink_status(file, ignored))) {
    return std::nullopt;
  }
  const fs::file_time_type modified = fs::last_write_time(file, ignored);
  const std::uint64_t size = fs::file_size(file, ignored);
  name.erase(end - kMarkDigits, kMarkDigits);
  const std::string facts =
      fmt::format("{} {} {}", name, size, modified.time_since_epoch().count());
  boost::crc_32_type checksum;
  checksum.process_bytes(facts.data(), facts.size());
  name.insert(end - kMarkDigits, fmt::format("{:06x}", checksum.checksum() & 0xffffff));
  return KeptFile{modified, size, file.parent_path() / name};
}

}  // namespace

fs::path download_folder() {
  const fs::path cache = platform::cache_folder();
  if (cache.empty())
    throw bad_input("there is no folder to keep it in; set XDG_CACHE_HOME or HOME");
  fs::path folder = cache / "emberline/downloads";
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
  return folder / fmt::format("{}-{:%Y%m%d-%H%M%S}-{:06x}{}{}", stem,
                              fmt::localtime(std::time(nullptr)), std::random_device()() & 0xffffff,
                              std::string(kMarkDigits, '0'), is_gzip ? ".pb.gz" : ".prof");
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
    PendingFile::remove_if_abandoned(entry->path());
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
