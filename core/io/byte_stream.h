#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace emberline {

/// A sequence of bytes that is read once, from start to end. Streams wrap one another: a file may
/// be read through gzip, and that through a text decoder.
///
/// A stream whose data turns out to be damaged does not throw. It ends early and explains why in
/// `damage`, so that the part before the damage can be used. I/O errors and exceeded limits throw.
class ByteStream {
 public:
  virtual ~ByteStream() = default;
  /// Reads up to `into.size()` bytes and returns their number. 0 means that the stream has ended.
  virtual std::size_t read(std::span<char> into) = 0;
  /// Once the stream has ended, a message that says why it ended early, or "" if it was complete.
  virtual std::string damage() const { return {}; }
};

using StreamPtr = std::unique_ptr<ByteStream>;

/// Called after each read with the bytes read so far and the file's size (0 if unknown). It runs on
/// the thread that reads, which may be that of `read_ahead`.
using ByteProgress = std::function<void(std::uint64_t done, std::uint64_t size)>;

/// Opens a regular file, or throws a `bad_input` error that does not name the file. Folders, FIFOs
/// and devices are refused, since reading the latter two can block for ever.
StreamPtr open_file(const std::filesystem::path& path, ByteProgress progress = {});
StreamPtr open_stdin();
/// Returns a stream of bytes that are already in memory.
StreamPtr open_bytes(std::string bytes);

/// Ends `stream` after `count` bytes.
StreamPtr first_bytes(StreamPtr stream, std::uint64_t count);

/// Decompresses gzip data, including several gzip files joined end to end. Reading throws once the
/// output exceeds `limit` bytes.
StreamPtr gunzip(StreamPtr compressed, std::uint64_t limit);
/// Does the same for Zstandard.
StreamPtr unzstd(StreamPtr compressed, std::uint64_t limit);
/// Throws the error with which they refuse an output of `size` bytes, if that exceeds `limit`.
void check_inflated_size(std::uint64_t size, std::uint64_t limit);

/// Reads `stream` on a thread of its own, a few chunks ahead, so that decompressing and parsing run
/// in parallel.
StreamPtr read_ahead(StreamPtr stream);

}  // namespace emberline
