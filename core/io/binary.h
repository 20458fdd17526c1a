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

/// Binary data that makes no sense from here on. A reader may catch it and keep what it has.
class Damaged : public Error {
 public:
  Damaged(const std::string& problem, std::uint64_t offset)
      : Error(ErrorKind::bad_input, problem + " at byte " + std::to_string(offset)) {}
};

/// The number whose bytes start at `at`.
template <class T>
T load_number(const char* at, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> bytes{};
  std::copy_n(at, sizeof(T), bytes.begin());
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

/// Reads fields of fixed sizes, and throws `Damaged` at the end of the input.
class BinaryReader {
 public:
  explicit BinaryReader(Input& in) : in_(in) {}

  std::endian order = std::endian::little;

  /// The view lasts until the next call.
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

  Damaged damaged(const std::string& problem) const { return {problem, in_.offset()}; }

 private:
  Input& in_;
};

}  // namespace emberline
