#include <algorithm>
#include <array>

#include <zlib.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/binary.h"
#include "core/io/unwrap.h"
#include "core/model/units.h"

namespace emberline {
namespace {

/// Reads a zip archive from front to back by the local header before each entry. It never uses the
/// central directory at the end, so the archive need not be seekable or complete.
class ZipStream : public ByteStream {
 public:
  ZipStream(std::unique_ptr<Input> archive, std::uint64_t limit)
      : in_(std::move(archive)), limit_(limit) {
    // A negative window size tells zlib that the data is raw deflate, with no header.
    if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ZipStream(const ZipStream&) = delete;
  ZipStream& operator=(const ZipStream&) = delete;
  ~ZipStream() override { inflateEnd(&stream_); }

  /// Moves to the first file, or throws if there is none.
  void open() {
    if (!find_file()) throw bad_input(damage_.empty() ? "the zip archive holds no file" : damage_);
  }

  /// Does the work of `read_zip_files`, in place of `open` and `read`.
  void read_files(const std::function<bool(std::string_view)>& is_wanted,
                  const std::function<void(std::string_view)>& visit) {
    if (!is_zip(in_->peek(4))) throw bad_input("it is not a zip archive");
    std::array<char, 16384> piece{};
    while (find_file()) {
      const bool keeps = is_wanted(entry_.name);
      std::string content;
      while (const std::size_t count = read_entry(piece)) {
        if (keeps) content.append(piece.data(), count);
        if (content.size() > kMaxRecord)
          throw Error(ErrorKind::over_limit, quoted_excerpt(entry_.name) + " is over 64 MiB");
      }
      if (keeps && damage_.empty()) visit(content);
    }
    if (!damage_.empty()) throw bad_input(damage_);
  }

  std::size_t read(std::span<char> into) override {
    if (finished_) return 0;
    const std::size_t count = read_entry(into);
    if (count > 0) return count;
    finished_ = true;
    const std::string name = entry_.name;
    if (damage_.empty() && find_file()) {
      damage_ = "the zip archive holds more files than " + quoted_excerpt(name) +
                " (unpack it to open the others)";
    }
    return 0;
  }

  std::string damage() const override { return damage_.empty() ? in_->damage() : damage_; }

 private:
  struct Entry {
    std::string name;
    bool deflated = false;
    /// The checksum and sizes follow the data instead of preceding it.
    bool has_trailer = false;
    bool zip64 = false;
    std::uint32_t checksum = 0;
    /// The size of the data in the archive. `copy_some` counts it down as it reads.
    std::uint64_t stored_size = 0;
    /// The uncompressed size that the header claims.
    std::uint64_t size = 0;
    std::uint32_t checksum_so_far = 0;
    bool ended = false;
  };

  /// Moves to the next entry that is neither a folder nor a metadata file of macOS. Returns false
  /// if there is none.
  bool find_file() {
    std::array<char, 4096> ignored{};
    while (damage_.empty() && is_zip(in_->peek(4)) && read_header()) {
      const std::string_view name = base_name(entry_.name);
      if (!name.empty() && !name.starts_with("._") && name != ".DS_Store") return true;
      while (read_entry(ignored) > 0) continue;
    }
    return false;
  }

  /// Reads a local header into `entry_`. Returns false if it is cut short.
  bool read_header() try {
    BinaryReader header(*in_);
    header.bytes(6);  // The signature and the version.
    const auto flags = header.number<std::uint16_t>();
    const auto method = header.number<std::uint16_t>();
    header.bytes(4);  // The time and date.
    entry_ = {.deflated = method == Z_DEFLATED, .has_trailer = (flags & 8U) != 0};
    entry_.checksum = header.number<std::uint32_t>();
    entry_.stored_size = header.number<std::uint32_t>();
    entry_.size = header.number<std::uint32_t>();
    const auto name_size = header.number<std::uint16_t>();
    const auto extra_size = header.number<std::uint16_t>();
    entry_.name = header.bytes(name_size);
    read_extra_fields(header.bytes(extra_size));
    if ((flags & 1U) != 0) throw bad_input("the zip archive is encrypted; unpack it first");
    // Deflated data marks its own end. Uncompressed data can be read only if its size comes first.
    const bool has_unknown_length =
        entry_.has_trailer && entry_.stored_size == 0 && !entry_.name.ends_with('/');
    if (!entry_.deflated && (method != 0 || has_unknown_length)) {
      throw bad_input(
          "the zip archive is packed in a way that cannot be streamed; unpack it first");
    }
    if (!entry_.has_trailer) check_size(entry_.size);
    inflateReset(&stream_);
    return true;
  } catch (const Damaged&) {
    cut_short();
    return false;
  }

  /// Each extra field is a 16-bit id, a 16-bit size and data. Field 1 holds the sizes of Zip64.
  void read_extra_fields(std::string_view extra) {
    while (extra.size() >= 4) {
      const std::size_t size = load_number<std::uint16_t>(extra.data() + 2);
      if (load_number<std::uint16_t>(&extra.front()) == 1 && size >= 16 && extra.size() >= 20) {
        entry_.zip64 = true;
        entry_.size = load_number<std::uint64_t>(extra.data() + 4);
        entry_.stored_size = load_number<std::uint64_t>(extra.data() + 12);
      }
      extra.remove_prefix(std::min(extra.size(), size + 4));
    }
  }

  /// Reads more of the current entry's content. Returns 0 at its end, or once the archive is
  /// damaged.
  std::size_t read_entry(std::span<char> into) {
    into = into.first(std::min<std::size_t>(into.size(), 1U << 30));
    std::size_t count = 0;
    while (count == 0 && !entry_.ended && damage_.empty()) {
      count = entry_.deflated ? inflate_some(into) : copy_some(into);
      entry_.checksum_so_far = static_cast<std::uint32_t>(
          crc32_z(entry_.checksum_so_far, reinterpret_cast<const Bytef*>(into.data()), count));
      if (entry_.ended) check_entry();
    }
    check_size(inflated_ += count);
    return count;
  }

  void check_size(std::uint64_t size) const {
    if (size <= limit_) return;
    throw Error(ErrorKind::over_limit, "it unzips to more than the limit of " +
                                           format_value(static_cast<double>(limit_), "bytes") +
                                           "; --inflate-limit raises it");
  }

  std::size_t copy_some(std::span<char> into) {
    const std::size_t count =
        in_->read(into.first(std::min<std::uint64_t>(into.size(), entry_.stored_size)));
    entry_.stored_size -= count;
    entry_.ended = entry_.stored_size == 0;
    if (count == 0 && !entry_.ended) cut_short();
    return count;
  }

  std::size_t inflate_some(std::span<char> into) {
    const std::string_view packed = in_->peek(1).substr(0, 1U << 30);
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream_.avail_in = static_cast<uInt>(packed.size());
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = static_cast<uInt>(into.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    in_->skip(packed.size() - stream_.avail_in);
    entry_.ended = status == Z_STREAM_END;
    if (status == Z_BUF_ERROR) {
      cut_short();
    } else if (status != Z_OK && !entry_.ended) {
      damage_ = "the zip archive is damaged before byte " + std::to_string(in_->offset());
    }
    return into.size() - stream_.avail_out;
  }

  /// Reads the entry's trailer, if it has one, and verifies the checksum.
  void check_entry() try {
    if (entry_.has_trailer) {
      BinaryReader trailer(*in_);
      // The trailer's signature is optional.
      if (in_->peek(4).starts_with("PK\7\10")) trailer.bytes(4);
      entry_.checksum = trailer.number<std::uint32_t>();
      trailer.bytes(entry_.zip64 ? 16 : 8);
    }
    if (entry_.checksum != entry_.checksum_so_far) {
      damage_ = "the zip archive is damaged: the checksum of " + quoted_excerpt(entry_.name) +
                " is wrong";
    }
  } catch (const Damaged&) {
    cut_short();
  }

  void cut_short() {
    damage_ = "the zip archive is cut short at byte " + std::to_string(in_->offset());
  }

  std::unique_ptr<Input> in_;
  std::uint64_t limit_;
  std::uint64_t inflated_ = 0;
  z_stream stream_{};
  Entry entry_;
  bool finished_ = false;
  std::string damage_;
};

}  // namespace

bool is_zip(std::string_view head) { return head.starts_with("PK\3\4"); }

StreamPtr unzip(std::unique_ptr<Input> archive, std::uint64_t limit) {
  auto stream = std::make_unique<ZipStream>(std::move(archive), limit);
  stream->open();
  return stream;
}

void read_zip_files(std::unique_ptr<Input> archive,
                    const std::function<bool(std::string_view path)>& is_wanted,
                    const std::function<void(std::string_view content)>& visit) {
  ZipStream(std::move(archive), Limits().inflated_size).read_files(is_wanted, visit);
}

}  // namespace emberline
