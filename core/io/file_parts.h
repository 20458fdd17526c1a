#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "core/platform/files.h"

namespace emberline {

/// Reads parts of a file that is not trusted, checking each offset and size against its real size.
/// A file that cannot be opened, or is not a regular file, has no parts.
class FileParts {
 public:
  explicit FileParts(const std::filesystem::path& path);

  bool is_open() const { return file_.has_value(); }
  std::uint64_t size() const { return size_; }

  /// Reads `bytes` bytes at `offset` as an array of `T`. The result is empty if the range is not
  /// wholly in the file, is larger than 1 GiB, or cannot be read.
  template <class T>
  std::vector<T> table(std::uint64_t offset, std::uint64_t bytes) const {
    if (!holds(offset, bytes)) return {};
    std::vector<T> entries(bytes / sizeof(T));
    if (!read(offset, {reinterpret_cast<char*>(entries.data()), entries.size() * sizeof(T)}))
      return {};
    return entries;
  }

  template <class T>
  std::optional<T> record(std::uint64_t offset) const {
    const std::vector<T> one = table<T>(offset, sizeof(T));
    return one.empty() ? std::nullopt : std::optional(one.front());
  }

 private:
  bool holds(std::uint64_t offset, std::uint64_t bytes) const;
  bool read(std::uint64_t offset, std::span<char> into) const;

  std::optional<platform::File> file_;
  std::uint64_t size_ = 0;
};

}  // namespace emberline
