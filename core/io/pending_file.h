#pragma once
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>

#include "core/base/error.h"
#include "core/platform/files.h"

namespace emberline {

/// The error to show the user when a write to `target` has failed.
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
  /// Puts the file in the target's place. A target that existed passes on its permissions.
  void commit();

  /// Removes the temporary files of all threads, for a process that is about to end without
  /// running destructors. From then on, making a `PendingFile` fails.
  static void abandon_all();
  /// Removes `path` if it is a temporary file that nobody has written to for a day. A process that
  /// is killed leaves those behind.
  static void remove_if_abandoned(const std::filesystem::path& path);

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::optional<platform::File> file_;
};

}  // namespace emberline
