#pragma once
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>

#include "core/base/error.h"
#include "core/platform/files.h"

namespace emberline {

/// Returns the error to show the user when a write to `target` has failed. A broken pipe gives an
/// error of kind `cancelled`, which is not shown.
Error cannot_write(const std::filesystem::path& target, const std::system_error& cause);

/// A file that appears whole or not at all. It is written as a hidden temporary file beside its
/// target, and that file is removed unless `commit` is called. Errors name the target.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path target);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  void write(std::string_view bytes);
  /// Where what has been written can be checked before the commit.
  const std::filesystem::path& temporary_path() const { return temporary_; }
  /// Flushes the file to disk and renames it to the target. If the target existed, its permissions
  /// are kept. Nothing may be written afterwards.
  /// Unless `sync` is `no`, the bytes are on the disk first.
  enum class Sync { yes, no };
  void commit(Sync sync = Sync::yes);

  /// Removes the temporary files of all threads, for a process that is about to end without
  /// running destructors. From then on, making a `PendingFile` fails.
  static void abandon_all();
  /// Removes `path` if it is a `PendingFile`'s temporary file that has not been written to for a
  /// day. A process that is killed leaves such files behind.
  static void remove_if_abandoned(const std::filesystem::path& path);

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::optional<platform::File> file_;
};

}  // namespace emberline
