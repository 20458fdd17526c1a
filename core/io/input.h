#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string_view>

#include "core/io/byte_stream.h"

namespace emberline {

/// A window on a stream, for parsing in place. It checks `stop` whenever it reads more, so readers
/// need not. It is itself a stream, so that one can look at the first bytes and then wrap it.
class Input : public ByteStream {
 public:
  Input(StreamPtr stream, std::stop_token stop);

  /// All that is buffered: at least `count` bytes unless the stream ends first. The view lasts
  /// until the next `peek` or `read`.
  std::string_view peek(std::size_t count) {
    if (end_ - begin_ < count) fill(count);
    return {buffer_.get() + begin_, end_ - begin_};
  }
  /// Passes over bytes that `peek` has returned.
  void skip(std::size_t count) { begin_ += count; }
  bool at_end() { return peek(1).empty(); }
  /// How many bytes have been passed.
  std::uint64_t offset() const { return dropped_ + begin_; }
  /// Has `check` called whenever `peek` reads more.
  void on_refill(std::function<void()> check) { on_refill_ = std::move(check); }

  std::size_t read(std::span<char> into) override;
  std::string damage() const override { return stream_->damage(); }

 private:
  void fill(std::size_t count);

  StreamPtr stream_;
  std::stop_token stop_;
  std::function<void()> on_refill_;
  /// Not a vector, which would clear pages that a small file never needs.
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t dropped_ = 0;
  bool exhausted_ = false;
};

}  // namespace emberline
