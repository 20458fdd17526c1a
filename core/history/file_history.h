#pragma once
#include <cstdint>
#include <deque>
#include <filesystem>
#include <future>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/history/git.h"

namespace emberline {

/// The versions that one file has had in a repository, newest first and through renames.
///
/// `git log -- FILE` compares the trees of every commit, which is most of its time. This lists the
/// commits without their trees, looks the file up in a sample of them, and bisects between two that
/// differ. Every commit is looked at among the newest hundred, and among those around the time of
/// the recording. Elsewhere, a version is missed if it lasted for under 64 commits and was then
/// reverted.
class FileHistory {
 public:
  struct Entry {
    Commit commit;
    /// The id of the file's content in that commit. It is empty if the commit lacks the file.
    std::string blob;
    /// How many commits are newer.
    std::size_t depth = 0;
  };

  /// `recorded_at` is in seconds since the Unix epoch. `objects` must outlive this object, and
  /// nothing else may call its `ids`.
  FileHistory(const Repository& repository, ObjectReader& objects, std::string path,
              std::int64_t recorded_at, const std::stop_token& stop);

  /// The next commit that was looked at. Several in a row may have the same content.
  std::optional<Entry> next();

 private:
  std::deque<Entry> read_batch();
  void look_up(std::vector<Entry>& entries, const std::vector<std::size_t>& indices);
  std::vector<bool> bisect(std::vector<Entry>& entries);
  bool find_earlier_name(const std::vector<Entry>& entries, const std::vector<bool>& known);

  const Repository& repository_;
  ObjectReader& objects_;
  std::stop_token stop_;
  CommitWalk walk_;
  std::int64_t recorded_at_;
  /// The file's names, the newest first.
  std::vector<std::string> paths_;
  /// The commits that have been searched for a rename.
  std::set<std::string> tried_;
  std::deque<Entry> ready_;
  /// The oldest commit that has been read so far.
  std::optional<Entry> last_;
  /// The next batch, which another thread reads while the caller judges this one. It is declared
  /// last, so that the thread ends before the members that it uses.
  std::future<std::deque<Entry>> next_batch_;
};

/// The files that are in the repository's history but not on disk, from a sample of its commits.
/// These are the candidates for a recorded path whose file has been renamed or deleted.
std::set<std::filesystem::path> former_files(const Repository& repository,
                                             const std::vector<std::int64_t>& recorded_at,
                                             const std::stop_token& stop);

}  // namespace emberline
