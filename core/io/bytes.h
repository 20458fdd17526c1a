#pragma once
#include <cstdint>
#include <string_view>

#include "core/io/binary.h"

namespace emberline {

/// Reads the little-endian fields of a record that is in memory. Reading past the record's end
/// throws `Damaged`.
class ByteReader {
 public:
  /// `offset` is where the record starts in its file, for messages.
  explicit ByteReader(std::string_view record = {}, std::uint64_t offset = 0)
      : rest_(record), end_offset_(offset + record.size()) {}

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  std::uint64_t offset() const { return end_offset_ - rest_.size(); }

  std::string_view bytes(std::uint64_t count) {
    if (count > rest_.size()) refuse();
    const std::string_view taken(rest_.data(), count);  // NOLINT(*-stringview-data-usage)
    rest_.remove_prefix(count);
    return taken;
  }
  /// Consumes a record that is nested in this one.
  ByteReader part(std::uint64_t size) {
    const std::uint64_t start = offset();
    return ByteReader(bytes(size), start);
  }
  template <class T>
  T number() {
    return load_number<T>(&bytes(sizeof(T)).front());
  }
  /// A number with seven bits in each byte, lowest first. The top bit is clear in the last byte.
  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 70; shift += 7) {
      const auto byte = number<std::uint8_t>();
      value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    refuse();
  }

  [[noreturn]] void refuse() const { throw Damaged("a record is damaged", offset()); }

 private:
  std::string_view rest_;
  std::uint64_t end_offset_;
};

}  // namespace emberline
