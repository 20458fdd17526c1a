#include <memory>
#include <vector>

#include <zstd.h>

#include "core/io/byte_stream.h"

namespace emberline {
namespace {

class ZstdStream : public ByteStream {
 public:
  ZstdStream(StreamPtr compressed, std::uint64_t limit)
      : compressed_(std::move(compressed)), limit_(limit) {
    if (!decoder_) throw std::bad_alloc();
  }

  std::size_t read(std::span<char> into) override {
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    while (out.pos < out.size && !ended_) step(out);
    check_inflated_size(inflated_ += out.pos, limit_);
    return out.pos;
  }

  std::string damage() const override { return damage_.empty() ? compressed_->damage() : damage_; }

 private:
  /// Runs the decoder once, after reading more compressed data if it has none left.
  void step(ZSTD_outBuffer& out) {
    if (in_.pos == in_.size) {
      in_ = {buffer_.data(), compressed_->read(buffer_), 0};
      read_ += in_.size;
    }
    if (in_.size == 0 && between_frames_) return end({});
    const std::size_t before = out.pos;
    const std::size_t status = ZSTD_decompressStream(decoder_.get(), &out, &in_);
    between_frames_ = status == 0;
    if (ZSTD_isError(status) != 0) {
      end("the zstd data is damaged before byte " + std::to_string(read_) + " (" +
          ZSTD_getErrorName(status) + ")");
    } else if (in_.size == 0 && out.pos == before && !between_frames_) {
      end("the zstd data is cut short after " + std::to_string(read_) + " bytes");
    }
  }

  void end(std::string damage) {
    ended_ = true;
    damage_ = std::move(damage);
  }

  StreamPtr compressed_;
  std::uint64_t limit_;
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> decoder_{ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx};
  std::vector<char> buffer_ = std::vector<char>(ZSTD_DStreamInSize());
  ZSTD_inBuffer in_{};
  /// How many compressed bytes have been read.
  std::uint64_t read_ = 0;
  std::uint64_t inflated_ = 0;
  bool between_frames_ = false;
  bool ended_ = false;
  std::string damage_;
};

}  // namespace

StreamPtr unzstd(StreamPtr compressed, std::uint64_t limit) {
  return std::make_unique<ZstdStream>(std::move(compressed), limit);
}

}  // namespace emberline
