#include "core/history/file_history.h"

#include <algorithm>
#include <bit>

namespace emberline {
namespace {

constexpr std::size_t kLongestStride = 64;
/// Commits are read in batches that grow with the depth, so that a search that ends early is quick.
constexpr std::size_t kSmallestBatch = 16;
constexpr std::size_t kLargestBatch = 1024;
constexpr std::size_t kMostCommits = 200'000;
/// How many commits on each side of the time of the recording are all looked at.
constexpr std::size_t kAroundRecording = 100;
constexpr std::size_t kMostRenamesTried = 8;

}  // namespace

FileHistory::FileHistory(const Repository& repository, ObjectReader& objects, std::string path,
                         std::int64_t recorded_at, const std::stop_token& stop)
    : repository_(repository),
      objects_(objects),
      stop_(stop),
      walk_(repository, stop),
      recorded_at_(recorded_at),
      paths_{std::move(path)} {}

std::optional<FileHistory::Entry> FileHistory::next() {
  if (ready_.empty()) {
    ready_ = next_batch_.valid() ? next_batch_.get() : read_batch();
    if (ready_.empty()) return std::nullopt;
    if (last_->depth >= kLargestBatch)
      next_batch_ = std::async(std::launch::async, &FileHistory::read_batch, this);
  }
  Entry entry = std::move(ready_.front());
  ready_.pop_front();
  return entry;
}

/// The result is empty at the end of the history.
std::deque<FileHistory::Entry> FileHistory::read_batch() {
  // The last commit of the previous batch comes first, so that a change between batches is seen.
  std::vector<Entry> entries;
  if (last_) entries.push_back(*last_);
  const std::size_t first_new = entries.size();
  std::size_t depth = last_ ? last_->depth + 1 : 0;
  const std::size_t end =
      std::min(depth + std::clamp(depth, kSmallestBatch, kLargestBatch), kMostCommits);
  for (std::optional<Commit> commit; depth < end && (commit = walk_.next()); ++depth) {
    entries.push_back({std::move(*commit), "", depth});
  }
  if (entries.size() == first_new) return {};

  std::vector<bool> known = bisect(entries);
  while (find_earlier_name(entries, known)) known = bisect(entries);
  last_ = entries.back();
  std::deque<Entry> batch;
  for (std::size_t at = first_new; at < entries.size(); ++at) {
    if (known[at]) batch.push_back(std::move(entries[at]));
  }
  return batch;
}

void FileHistory::look_up(std::vector<Entry>& entries, const std::vector<std::size_t>& indices) {
  std::vector<std::size_t> wanted = indices;
  for (const std::string& path : paths_) {
    std::vector<std::string> names;
    names.reserve(wanted.size());
    for (const std::size_t at : wanted) names.push_back(entries[at].commit.id + ":" + path);
    std::vector<std::string> blobs = objects_.ids(names);
    for (std::size_t i = 0; i < wanted.size(); ++i) entries[wanted[i]].blob = std::move(blobs[i]);
    std::erase_if(wanted, [&](std::size_t at) { return !entries[at].blob.empty(); });
  }
}

/// Fills in the content of enough entries to show every change, and says which those are.
std::vector<bool> FileHistory::bisect(std::vector<Entry>& entries) {
  const std::size_t stride = std::clamp<std::size_t>(entries.front().depth / 64, 1, kLongestStride);
  const auto is_older = [&](const Entry& entry) { return entry.commit.time <= recorded_at_; };
  const auto recording =
      static_cast<std::size_t>(std::ranges::find_if(entries, is_older) - entries.begin());
  const bool holds_recording = recording > 0 && recording < entries.size();
  std::vector<std::size_t> wanted;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const bool is_near =
        holds_recording && at + kAroundRecording > recording && at < recording + kAroundRecording;
    if (at % stride == 0 || at + 1 == entries.size() || is_near) wanted.push_back(at);
  }
  std::vector<bool> known(entries.size());
  while (!wanted.empty()) {
    look_up(entries, wanted);
    for (const std::size_t at : std::exchange(wanted, {})) known[at] = true;
    for (std::size_t newer = 0, older = 1; older < entries.size(); ++older) {
      if (!known[older]) continue;
      if (older - newer > 1 && entries[newer].blob != entries[older].blob) {
        wanted.push_back((newer + older) / 2);
      }
      newer = older;
    }
  }
  return known;
}

/// Where the file vanishes from the history, asks Git whether it had another name before.
bool FileHistory::find_earlier_name(const std::vector<Entry>& entries,
                                    const std::vector<bool>& known) {
  for (std::size_t at = 1; at < entries.size() && tried_.size() < kMostRenamesTried; ++at) {
    if (!known[at] || !entries[at].blob.empty() || entries[at - 1].blob.empty()) continue;
    // The next commit in the list may be of another branch, so it is the parent that counts.
    const Commit& commit = entries[at - 1].commit;
    std::vector<Entry> parent{{{commit.id + "^"}}};
    look_up(parent, {0});
    if (!parent.front().blob.empty() || !tried_.insert(commit.id).second) continue;
    const auto earlier =
        repository_.renamed_from(paths_.back(), parent.front().commit, commit, stop_);
    if (earlier && std::ranges::count(paths_, *earlier) == 0) {
      paths_.push_back(*earlier);
      return true;
    }
  }
  return false;
}

std::set<std::filesystem::path> former_files(const Repository& repository,
                                             const std::vector<std::int64_t>& recorded_at,
                                             const std::stop_token& stop) {
  constexpr std::size_t kDeepest = 1 << 15;
  std::set<std::string> paths;
  const auto add = [&](const Commit& commit) {
    for (std::string& path : repository.files_in(commit, stop)) paths.insert(std::move(path));
  };
  add({"HEAD"});
  CommitWalk walk(repository, stop);
  std::optional<Commit> newer;
  for (std::size_t depth = 0; depth <= kDeepest; ++depth) {
    const std::optional<Commit> commit = walk.next();
    if (!commit) {
      if (newer) add(*newer);
      break;
    }
    const bool is_at_recording = std::ranges::any_of(recorded_at, [&](std::int64_t time) {
      return newer && commit->time <= time && time < newer->time;
    });
    // A file that was renamed recently is in one of the first few, and so on at each doubling.
    if (depth < 4 || std::has_single_bit(depth) || is_at_recording) add(*commit);
    if (is_at_recording) add(*newer);
    newer = commit;
  }
  std::set<std::filesystem::path> files;
  std::error_code ignored;
  for (const std::string& path : paths) {
    if (!std::filesystem::exists(repository.root() / path, ignored))
      files.insert(repository.root() / path);
  }
  return files;
}

}  // namespace emberline
