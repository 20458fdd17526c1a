#include "core/io/unwrap.h"

#include <atomic>
#include <functional>

#include "core/base/error.h"

namespace emberline {
namespace {

/// Enough for text with a byte-order mark, gzipped twice, in a zip.
constexpr int kMostWrappers = 4;

/// Passes a stream through, and after each read calls `watch` with the total of bytes so far.
class MeteredStream : public ByteStream {
 public:
  MeteredStream(StreamPtr stream, std::function<void(std::uint64_t)> watch)
      : stream_(std::move(stream)), watch_(std::move(watch)) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t count = stream_->read(into);
    watch_(passed_ += count);
    return count;
  }
  std::string damage() const override { return stream_->damage(); }

 private:
  StreamPtr stream_;
  std::function<void(std::uint64_t)> watch_;
  std::uint64_t passed_ = 0;
};

/// Throws if an inner archive has produced far more compressed bytes than have been read from the
/// outermost file. Compressed data hardly shrinks when it is compressed again, unless it is a
/// decompression bomb, and reading a bomb as far as the size limit would take minutes.
void refuse_nested_bomb(std::uint64_t inner_archive, std::uint64_t file) {
  constexpr std::uint64_t kHarmless = 128 << 10;
  if (inner_archive <= kHarmless + 4 * file) return;
  throw Error(ErrorKind::over_limit,
              "it is an archive within an archive that inflates out of all proportion; if you "
              "trust it, unpack the outer one");
}

}  // namespace

std::unique_ptr<Input> unwrap(StreamPtr stream, std::uint64_t limit, const std::stop_token& stop) {
  // The bytes read from the outermost stream. It is atomic because each archive has its own thread.
  const auto file = std::make_shared<std::atomic<std::uint64_t>>();
  stream = std::make_unique<MeteredStream>(std::move(stream),
                                           [file](std::uint64_t read) { *file = read; });
  for (int depth = 0; depth <= kMostWrappers; ++depth) {
    auto in = std::make_unique<Input>(std::move(stream), stop);
    const std::string_view magic = in->peek(4);
    if (has_byte_order_mark(magic)) {
      stream = decode_text(std::move(in));
      continue;
    }
    const bool is_gzip = magic.starts_with("\x1f\x8b");
    const bool is_zstd = magic.starts_with("\x28\xb5\x2f\xfd");
    if (!is_gzip && !is_zstd && !is_zip(magic)) return in;
    stream = std::make_unique<MeteredStream>(
        std::move(in), [file](std::uint64_t read) { refuse_nested_bomb(read, *file); });
    stream = read_ahead(is_gzip   ? gunzip(std::move(stream), limit)
                        : is_zstd ? unzstd(std::move(stream), limit)
                                  : unzip(std::make_unique<Input>(std::move(stream), stop), limit));
  }
  throw bad_input("it is an archive within an archive, many times over; unpack it first");
}

}  // namespace emberline
