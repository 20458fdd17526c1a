#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/io/input.h"

namespace emberline {

/// Reads lines in place, holding one at a time. They end in LF or CRLF, and the last needs no end.
class Lines {
 public:
  explicit Lines(Input& in) : in_(in) {}

  /// Sets `line` to the next one, without its end; false when there is none. The view lasts until
  /// the next call. A line of more than `kMaxRecord` bytes is an error.
  bool next(std::string_view& line) {
    std::string_view window = in_.peek(1);
    if (window.empty()) return false;
    ++number_;
    std::size_t end = window.find('\n');
    while (end == std::string_view::npos && window.size() <= kMaxRecord) {
      const std::size_t searched = window.size();
      window = in_.peek(searched * 2);
      if (window.size() == searched) break;
      end = window.find('\n', searched);
    }
    terminated_ = end != std::string_view::npos;
    line = window.substr(0, end);
    if (line.size() > kMaxRecord) {
      throw Error(ErrorKind::over_limit, "line " + std::to_string(number_) + " is longer than " +
                                             std::to_string(kMaxRecord >> 20) + " MiB");
    }
    in_.skip(line.size() + (terminated_ ? 1 : 0));
    // Text that passed through two Windows programs can end in CR CR LF.
    while (line.ends_with('\r')) line.remove_suffix(1);
    return true;
  }

  /// Of the line last returned, from 1.
  std::uint64_t number() const { return number_; }
  /// Whether that line had an end. One without may have been cut short.
  bool terminated() const { return terminated_; }

 private:
  Input& in_;
  std::uint64_t number_ = 0;
  bool terminated_ = true;
};

}  // namespace emberline
