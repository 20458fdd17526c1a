#pragma once
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/text.h"
#include "core/model/stack_builder.h"

namespace emberline::legacy {

/// Parses a line from left to right, ignoring white space between its parts. A method that returns
/// false has consumed nothing, except for `stack`. Copy a scanner to look ahead.
class Scanner {
 public:
  explicit Scanner(std::string_view line) : rest_(trim(line)) {}

  std::string_view rest() const { return rest_; }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    pass(text.size());
    return true;
  }

  template <class Integer>
  bool number(Integer& value, int base = 10) {
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value, base);
    if (error != std::errc{}) return false;
    pass(static_cast<std::size_t>(end - rest_.begin()));
    return true;
  }

  /// Reads a hexadecimal number, with or without `0x`.
  bool hex(std::uint64_t& value) {
    Scanner ahead = *this;
    ahead.take("0x");
    if (!ahead.number(value, 16)) return false;
    *this = ahead;
    return true;
  }

  /// Reads up to the next white space.
  std::string_view word() {
    const std::string_view found = rest_.substr(0, rest_.find_first_of(" \t"));
    pass(found.size());
    return found;
  }

  /// Reads addresses in the form `@ 0x1 0x2`. Returns false unless they end the line.
  bool stack(std::vector<std::uint64_t>& addresses) {
    addresses.clear();
    if (!take("@")) return false;
    for (std::uint64_t address = 0; rest_.starts_with("0x") && hex(address);) {
      addresses.push_back(address);
      check_depth(addresses.size());
    }
    return rest_.empty();
  }

 private:
  void pass(std::size_t count) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t", count), rest_.size()));
  }

  std::string_view rest_;
};

}  // namespace emberline::legacy
