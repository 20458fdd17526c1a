#pragma once
#include <filesystem>
#include <string_view>

#include "core/base/error.h"

namespace emberline {

/// For the system call that has just failed.
Error cannot_write(const std::filesystem::path& target);

/// Writes all of `bytes` to a descriptor. A failure is an error that names `target`.
void write_all(int descriptor, std::string_view bytes, const std::filesystem::path& target);

/// A file that appears whole or not at all. It grows as a temporary file beside its target, and
/// is removed unless it is committed.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path target);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  void write(std::string_view bytes) { write_all(descriptor_, bytes, target_); }
  /// Replaces the target, whose permissions it takes over.
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  /// Whether `temporary_` exists.
  bool has_name_ = false;
};

}  // namespace emberline
