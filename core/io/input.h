#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string_view>

#include "core/io/byte_stream.h"

namespace emberline {

/// A buffer over a stream that lets a reader parse bytes in place: `peek` at them, then `skip`
/// those it has used. It throws if `stop` is requested whenever it reads from the stream, so
/// readers need no checks of their own.
///
/// An `Input` is itself a stream, so that one can peek at the first bytes to recognize a format and
/// then hand the whole stream to a decoder.
class Input : public ByteStream {
 public:
  Input(StreamPtr stream, std::stop_token stop);

  /// Returns all the buffered bytes without consuming them. There are at least `count` unless the
  /// stream ends first, and often more. The view is valid until the next `peek`, `at_end` or
  /// `read`.
  std::string_view peek(std::size_t count) {
    if (end_ - begin_ < count) fill(count);
    return {buffer_.get() + begin_, end_ - begin_};
  }
  /// Consumes `count` bytes, which must be no more than `peek` has returned.
  void skip(std::size_t count) { begin_ += count; }
  bool at_end() { return peek(1).empty(); }
  /// How many bytes have been consumed since the start of the stream.
  std::uint64_t offset() const { return dropped_ + begin_; }
  /// Sets a function to be called each time `peek` is about to read from the stream. It may throw.
  void on_refill(std::function<void()> check) { on_refill_ = std::move(check); }

  std::size_t read(std::span<char> into) override;
  std::string damage() const override { return stream_->damage(); }

 private:
  void fill(std::size_t count);

  StreamPtr stream_;
  std::stop_token stop_;
  std::function<void()> on_refill_;
  /// This is not a vector, which would zero pages that a small file never uses.
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  /// The bytes that are buffered but not consumed are [begin_, end_).
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  /// The offset in the stream of the buffer's first byte.
  std::uint64_t dropped_ = 0;
  bool exhausted_ = false;
};

}  // namespace emberline
