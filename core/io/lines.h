#pragma once
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/io/input.h"

namespace emberline {

/// The character that ends the lines of a text that starts with `head`.
inline char line_end_of(std::string_view head) {
  const bool only_returns = head.find('\n') == std::string_view::npos &&
                            head.substr(0, head.size() - 1).find('\r') != std::string_view::npos;
  return only_returns ? '\r' : '\n';
}

inline Error line_too_long(std::uint64_t number) {
  return {ErrorKind::over_limit, "line " + std::to_string(number) + " is longer than 64 MiB"};
}

/// Reads lines in place, holding one at a time. They end in LF or CRLF (or CR, in a text
/// with no LF), and the last needs no end.
class Lines {
 public:
  explicit Lines(Input& in) : in_(in), end_(line_end_of(in.peek(1))) {}

  /// Sets `line` to the next one, without its end; false when there is none. The view lasts until
  /// the next call. A line of more than `kMaxRecord` bytes is an error.
  bool next(std::string_view& line) {
    std::string_view window = in_.peek(1);
    if (window.empty()) return false;
    ++number_;
    std::size_t end = window.find(end_);
    while (end == std::string_view::npos && window.size() <= kMaxRecord) {
      const std::size_t searched = window.size();
      window = in_.peek(std::min(searched * 2, kMaxRecord + 1));
      if (window.size() == searched) break;
      end = window.find(end_, searched);
    }
    terminated_ = end != std::string_view::npos;
    line = window.substr(0, end);
    if (line.size() > kMaxRecord) throw line_too_long(number_);
    in_.skip(line.size() + (terminated_ ? 1 : 0));
    // Text that passed through two Windows programs can end in CR CR LF.
    while (line.ends_with('\r')) line.remove_suffix(1);
    // Files that were joined keep their byte-order marks.
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    return true;
  }

  /// Of the line last returned, from 1.
  std::uint64_t number() const { return number_; }
  /// Whether that line had an end. One without may have been cut short.
  bool terminated() const { return terminated_; }

 private:
  Input& in_;
  char end_;
  std::uint64_t number_ = 0;
  bool terminated_ = true;
};

}  // namespace emberline
