#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace emberline {

/// A stream of bytes. Streams wrap one another: file, gzip, text decoding.
class ByteStream {
 public:
  virtual ~ByteStream() = default;
  /// Fills some of `into` and returns how much; 0 is the end.
  virtual std::size_t read(std::span<char> into) = 0;
  /// After the end: why it came early, such as a gzip stream that was cut short. Otherwise empty.
  virtual std::string damage() const { return {}; }
};

using StreamPtr = std::unique_ptr<ByteStream>;

/// Told the bytes read so far and the file's size (0 if unknown), on the thread that reads.
using ByteProgress = std::function<void(std::uint64_t done, std::uint64_t size)>;

/// Opens a regular file. Folders, FIFOs and devices are refused, since reading them can hang.
StreamPtr open_file(const std::filesystem::path& path, ByteProgress progress = {});
StreamPtr open_stdin();
StreamPtr open_bytes(std::string bytes);

/// Inflates gzip, of any number of members. More than `limit` bytes is an error.
StreamPtr gunzip(StreamPtr compressed, std::uint64_t limit);

/// Reads `stream` on a thread of its own, a few chunks ahead, so that inflating overlaps parsing.
StreamPtr read_ahead(StreamPtr stream);

}  // namespace emberline
