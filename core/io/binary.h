#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/io/input.h"

namespace emberline {

/// Thrown where binary data cannot be parsed any further. A reader may catch it, keep what it has
/// read so far, and report the message as a warning.
class Damaged : public Error {
 public:
  Damaged(const std::string& problem, std::uint64_t offset)
      : Error(ErrorKind::bad_input, problem + " at byte " + std::to_string(offset)) {}
};

/// Decodes a number from the `sizeof(T)` bytes at `at`, which need not be aligned.
template <class T>
T load_number(const char* at, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> bytes{};
  std::copy_n(at, sizeof(T), bytes.begin());
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

/// Reads binary fields one after another. Reading past the end of the stream throws `Damaged`.
class BinaryReader {
 public:
  explicit BinaryReader(Input& in) : in_(in) {}

  /// The byte order that `number` uses. A reader may change it at any point.
  std::endian order = std::endian::little;

  /// Consumes exactly `count` bytes. The view is valid until the stream is next read. A `count`
  /// above `kMaxRecord` throws `Damaged`, so a length from the file may be passed unchecked.
  std::string_view bytes(std::size_t count) {
    if (count > kMaxRecord) throw damaged("a length is impossible");
    const std::string_view window = in_.peek(count);
    if (window.size() < count) throw Damaged("the file is cut short", in_.offset() + window.size());
    in_.skip(count);
    return window.substr(0, count);
  }

  template <class T>
  T number() {
    return load_number<T>(&bytes(sizeof(T)).front(), order);
  }

  /// Returns an error for `problem` at the current offset, for the caller to throw.
  Damaged damaged(const std::string& problem) const { return {problem, in_.offset()}; }

 private:
  Input& in_;
};

}  // namespace emberline
