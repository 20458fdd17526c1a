#include "core/history/kept_texts.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>

#include "core/io/fingerprint.h"
#include "core/io/pending_file.h"
#include "core/io/text_file.h"
#include "core/platform/environment.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

/// A later format gets another folder, so releases never read each other's files by mistake.
constexpr std::string_view kFormatFolder = "v1";
/// One run may fill this part of the store.
constexpr std::uint64_t kRunsThatFit = 4;

/// What a file takes on disk.
std::uint64_t in_blocks(std::uint64_t bytes) {
  constexpr std::uint64_t kBlock = 4096;
  return (bytes / kBlock + 1) * kBlock;
}

}  // namespace

fs::path KeptTexts::usual_folder() {
  const fs::path cache = platform::cache_folder();
  return cache.empty() ? cache : cache / "emberline" / "texts";
}

KeptTexts::KeptTexts(const fs::path& folder, std::string fingerprint, std::uint64_t most_bytes)
    : fingerprint_(std::move(fingerprint)), most_bytes_(most_bytes) {
  if (!folder.empty() && !fingerprint_.empty()) folder_ = folder / kFormatFolder / fingerprint_;
}

std::optional<KeptText> KeptTexts::find(std::string_view recorded_path) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = known_.try_emplace(checksum_of(recorded_path));
  if (is_new) entry->second = read(entry->first);
  return entry->second;
}

void KeptTexts::keep(std::string_view recorded_path, const KeptText& kept) {
  const std::scoped_lock lock(mutex_);
  const std::string name = checksum_of(recorded_path);
  known_[name] = kept;
  write(name, kept);
}

void KeptTexts::keep_if_new(std::string_view recorded_path, const KeptText& kept) {
  const std::scoped_lock lock(mutex_);
  if (!find(recorded_path)) keep(recorded_path, kept);
}

std::optional<KeptText> KeptTexts::read(const std::string& name) const try {
  const std::optional<std::string> bytes =
      folder_.empty() ? std::nullopt : read_source(folder_ / name);
  if (!bytes) return std::nullopt;
  const std::size_t end = bytes->find('\n');
  const json::value header = json::parse(std::string_view(*bytes).substr(0, end));
  const auto text = std::make_shared<const std::string>(bytes->substr(end + 1));
  const auto field = [&]<class T>(const char* key, T& out) {
    out = json::value_to<T>(header.at(key));
  };
  if (header.at("checksum").as_string() != checksum_of(*text)) return std::nullopt;
  KeptText kept{{text}};
  field("commit", kept.version.commit);
  field("subject", kept.version.subject);
  field("time", kept.version.time);
  field("doubtfulLines", kept.version.doubtful_lines);
  if (const json::value* period = header.as_object().if_contains("oldBuild"))
    kept.version.old_build = {period->at(0).as_int64(), period->at(1).as_int64()};
  field("home", kept.home);
  field("settled", kept.is_settled);
  field("searched", kept.searched);
  // The folder's time says when the run was last used.
  std::error_code ignored;
  fs::last_write_time(folder_, fs::file_time_type::clock::now(), ignored);
  return kept;
} catch (const std::exception&) {
  return std::nullopt;
}

void KeptTexts::write(const std::string& name, const KeptText& kept) try {
  const SourceVersion& version = kept.version;
  json::object fields{{"checksum", checksum_of(*version.text)},
                      {"commit", version.commit},
                      {"subject", version.subject},
                      {"time", version.time},
                      {"doubtfulLines", json::value_from(version.doubtful_lines)},
                      {"home", kept.home},
                      {"settled", kept.is_settled},
                      {"searched", kept.searched}};
  if (version.old_build) fields["oldBuild"] = {version.old_build->first, version.old_build->last};
  const std::string header = json::serialize(fields);
  const std::uint64_t size = in_blocks(header.size() + version.text->size());
  if (folder_.empty() || bytes_written_ + size > most_bytes_ / kRunsThatFit) return;
  bytes_written_ += size;
  // Source code is private, so others are locked out before there is anything to read.
  const fs::path store = folder_.parent_path().parent_path();
  fs::create_directories(store);
  fs::permissions(store, fs::perms::owner_all);
  if (fs::create_directories(folder_)) make_room();
  PendingFile file(folder_ / name);
  file.write(header + "\n" + *version.text);
  // The checksum shows if a crash has lost part of it.
  file.commit(PendingFile::Sync::no);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  // The text is still in memory.
}

/// Leaves room for all that this run may write.
void KeptTexts::make_room() const {
  std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> runs;
  std::error_code gone;
  for (const fs::directory_entry& run : fs::directory_iterator(folder_.parent_path())) {
    if (run.path() == folder_) continue;
    std::uint64_t bytes = 0;
    for (const fs::directory_entry& file : fs::directory_iterator(run, gone)) {
      if (const std::uintmax_t size = file.file_size(gone); !gone) bytes += in_blocks(size);
    }
    runs.emplace_back(run.last_write_time(gone), bytes, run.path());
  }
  std::ranges::sort(runs, std::greater());
  std::uint64_t used = most_bytes_ / kRunsThatFit;
  for (const auto& [time, bytes, path] : runs) {
    used += bytes;
    if (used > most_bytes_) fs::remove_all(path, gone);
  }
}

}  // namespace emberline
