#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "core/platform/handle.h"

// Files, where `std::filesystem` and the standard streams are not enough.
namespace emberline::platform {

/// An open file, pipe or device, without a buffer. Programs that we start do not inherit it, and
/// on Windows too, other programs may write, rename or remove the file meanwhile.
/// Every failure is a `std::system_error`.
class File {
 public:
  /// Never waits, not even for a FIFO that has no writer.
  static File open_for_reading(const std::filesystem::path& path);
  /// Opens a pipe or a device that exists already.
  static File open_for_writing(const std::filesystem::path& path);
  /// Fails if `path` exists. Without `permissions` the file gets the user's usual ones.
  static File create(const std::filesystem::path& path,
                     std::optional<std::filesystem::perms> permissions);

  /// These give a second handle, so the process's own stream stays open when the `File` goes.
  static File standard_input();
  static File standard_output();
  static File standard_error();

  File(File&& other) noexcept : handle_(std::exchange(other.handle_, kNoHandle)) {}
  File& operator=(File&&) = delete;
  ~File();

  /// Fills some of `into` and returns how many bytes that was, or 0 at the end of the file.
  std::size_t read(std::span<char> into) const;
  /// Makes the next read start at `offset`.
  void seek(std::uint64_t offset) const;
  /// Writes all of `bytes`. If a pipe's reader has gone, the error is `std::errc::broken_pipe`.
  void write(std::string_view bytes) const;
  /// Returns once what was written is on the disk.
  void sync() const;

  /// `regular`, `directory`, or `unknown` for anything else.
  std::filesystem::file_type type() const;
  std::uint64_t size() const;
  /// Whether this is a terminal that interprets escape codes.
  bool is_terminal() const;
  /// Whether both are the same regular file, by whatever names they were opened.
  bool is_same_file(const File& other) const;
  bool is_same_file(const std::filesystem::path& path) const;

 private:
  explicit File(NativeHandle handle) : handle_(handle) {}

  NativeHandle handle_;
};

/// Whether some process has the file open for writing. It is false where the system cannot tell.
bool is_open_for_writing(const std::filesystem::path& path);

/// Whether a path that a profile names may be looked at as it stands. It must be absolute on this
/// system, and not on a Windows share: merely looking there sends the user's credentials to its
/// host.
bool is_local_path(const std::filesystem::path& path);

/// The program called `name` in `folder`, with `.exe` on Windows, or an empty path if there is
/// none.
std::filesystem::path program_in(const std::filesystem::path& folder, std::string_view name);
/// What a shell would run for `name` in `folder`. On Windows that may also be a batch file, such as
/// `npm.cmd`, and `name` may have its ending.
std::filesystem::path command_in(const std::filesystem::path& folder, std::string_view name);

}  // namespace emberline::platform
