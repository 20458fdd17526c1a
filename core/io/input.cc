#include "core/io/input.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/error.h"
#include "core/base/pipeline.h"

namespace emberline {
namespace {

constexpr std::size_t kChunk = std::size_t{256} << 10;

/// Copies as much of `bytes` from `at` on as fits in `into`, advances `at`, and returns the count.
std::size_t take(std::string_view bytes, std::size_t& at, std::span<char> into) {
  const std::size_t count = bytes.copy(into.data(), into.size(), at);
  at += count;
  return count;
}

class BytesStream : public ByteStream {
 public:
  explicit BytesStream(std::string bytes) : bytes_(std::move(bytes)) {}
  std::size_t read(std::span<char> into) override { return take(bytes_, at_, into); }

 private:
  std::string bytes_;
  std::size_t at_ = 0;
};

class ReadAhead : public ByteStream {
 public:
  explicit ReadAhead(StreamPtr stream)
      : stream_(std::move(stream)), chunks_([this](std::string& chunk) {
          chunk.resize(kChunk);
          chunk.resize(stream_->read(chunk));
          return !chunk.empty();
        }) {}

  std::size_t read(std::span<char> into) override {
    if (at_ == chunk_.size()) {
      ended_ = !chunks_.next(chunk_);
      if (ended_) return 0;
      at_ = 0;
    }
    return take(chunk_, at_, into);
  }

  // Until it has ended, `stream_` is in use by the other thread and must not be touched.
  std::string damage() const override { return ended_ ? stream_->damage() : std::string(); }

 private:
  StreamPtr stream_;
  std::string chunk_;
  std::size_t at_ = 0;
  bool ended_ = false;
  Pipeline<std::string> chunks_;
};

}  // namespace

StreamPtr open_bytes(std::string bytes) { return std::make_unique<BytesStream>(std::move(bytes)); }

StreamPtr read_ahead(StreamPtr stream) { return std::make_unique<ReadAhead>(std::move(stream)); }

Input::Input(StreamPtr stream, std::stop_token stop)
    : stream_(std::move(stream)),
      stop_(std::move(stop)),
      buffer_(std::make_unique_for_overwrite<char[]>(kChunk)),
      capacity_(kChunk) {}

void Input::fill(std::size_t count) {
  if (exhausted_) return;
  std::memmove(buffer_.get(), buffer_.get() + begin_, end_ - begin_);
  dropped_ += begin_;
  end_ -= std::exchange(begin_, 0);
  while (end_ < count && !exhausted_) {
    throw_if_stopped(stop_);
    if (on_refill_) on_refill_();
    // The buffer grows only as data arrives, since `count` may be a huge length from a damaged
    // file.
    if (capacity_ - end_ < kChunk / 2) {
      auto larger = std::make_unique_for_overwrite<char[]>(2 * capacity_);
      std::memcpy(larger.get(), buffer_.get(), end_);
      buffer_ = std::move(larger);
      capacity_ *= 2;
    }
    // Even if one long line has made the buffer large, read only a chunk or what was asked for.
    const std::size_t most = std::min(capacity_ - end_, std::max(count - end_, kChunk));
    const std::size_t got = stream_->read({buffer_.get() + end_, most});
    exhausted_ = got == 0;
    end_ += got;
  }
}

std::size_t Input::read(std::span<char> into) {
  if (begin_ < end_ || exhausted_) return take({buffer_.get(), end_}, begin_, into);
  throw_if_stopped(stop_);
  const std::size_t count = stream_->read(into);
  exhausted_ = count == 0 && !into.empty();
  dropped_ += count;
  return count;
}

}  // namespace emberline
