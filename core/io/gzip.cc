#include <algorithm>
#include <vector>

#include <zlib.h>

#include "core/base/error.h"
#include "core/io/byte_stream.h"
#include "core/io/unwrap.h"
#include "core/model/units.h"

namespace emberline {
namespace {

class GzipStream : public ByteStream {
 public:
  GzipStream(StreamPtr compressed, std::uint64_t limit)
      : compressed_(std::move(compressed)), limit_(limit) {
    // Adding 16 tells zlib to expect a gzip header and checksum.
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;
  ~GzipStream() override { inflateEnd(&stream_); }

  std::size_t read(std::span<char> into) override {
    const auto room = static_cast<uInt>(std::min<std::size_t>(into.size(), 1U << 30));
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = room;
    while (stream_.avail_out > 0 && !ended_) step();
    const std::size_t count = room - stream_.avail_out;
    check_inflated_size(inflated_ += count, limit_);
    return count;
  }

  std::string damage() const override { return damage_.empty() ? compressed_->damage() : damage_; }

 private:
  /// Runs zlib once, after reading more compressed data if it has none left.
  void step() {
    if (stream_.avail_in == 0) {
      stream_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_in = static_cast<uInt>(compressed_->read(buffer_));
      read_ += stream_.avail_in;
    }
    if (between_members_) {
      // A gzip file is a series of members, each starting with 0x1f. Like gzip itself, ignore
      // anything else that follows a member, such as padding.
      if (stream_.avail_in == 0 || *stream_.next_in != 0x1f) return end({});
      between_members_ = false;
      inflateReset(&stream_);
    }
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_STREAM_END) {
      between_members_ = true;
    } else if (status == Z_BUF_ERROR) {
      end("the gzip data is cut short after " + std::to_string(read_) + " bytes");
    } else if (status != Z_OK) {
      end("the gzip data is damaged before byte " + std::to_string(read_ - stream_.avail_in) +
          " (" + (stream_.msg != nullptr ? stream_.msg : "unknown cause") + ")");
    }
  }

  void end(std::string damage) {
    ended_ = true;
    damage_ = std::move(damage);
  }

  StreamPtr compressed_;
  std::uint64_t limit_;
  z_stream stream_{};
  std::vector<char> buffer_ = std::vector<char>(std::size_t{128} << 10);
  /// How many compressed bytes have been read.
  std::uint64_t read_ = 0;
  std::uint64_t inflated_ = 0;
  bool between_members_ = false;
  bool ended_ = false;
  std::string damage_;
};

}  // namespace

void check_inflated_size(std::uint64_t size, std::uint64_t limit) {
  if (size <= limit) return;
  throw Error(ErrorKind::over_limit, "it inflates to more than the limit of " +
                                         format_value(static_cast<double>(limit), "bytes") +
                                         "; --inflate-limit raises it");
}

std::string inflate_raw(std::string_view data, std::size_t size) {
  // Deflate cannot expand by more, so a damaged size allocates little.
  constexpr std::size_t kMostGrowth = 1032;
  std::string bytes(std::min({size, data.size() * kMostGrowth, std::size_t{1} << 30}), '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(data.data())),
                  .avail_in = static_cast<uInt>(data.size()),
                  .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_out = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (status != Z_STREAM_END || stream.total_out != size)
    throw bad_input("its compressed data is damaged");
  return bytes;
}

StreamPtr gunzip(StreamPtr compressed, std::uint64_t limit) {
  return std::make_unique<GzipStream>(std::move(compressed), limit);
}

}  // namespace emberline
