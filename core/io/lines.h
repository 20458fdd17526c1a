#pragma once
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/io/input.h"

namespace emberline {

/// Returns the character that ends the lines of a text that starts with `head`: CR if `head` has a
/// CR but no LF, and otherwise LF. A CR in the last byte is ignored, since an LF may follow it.
inline char line_end_of(std::string_view head) {
  const bool only_returns = head.find('\n') == std::string_view::npos &&
                            head.substr(0, head.size() - 1).find('\r') != std::string_view::npos;
  return only_returns ? '\r' : '\n';
}

inline Error line_too_long(std::uint64_t number) {
  return {ErrorKind::over_limit, "line " + std::to_string(number) + " is longer than 64 MiB"};
}

/// Reads a stream line by line without copying. Lines end in LF or CR LF, or in CR if the start of
/// the text has no LF. The last line needs no line ending.
class Lines {
 public:
  explicit Lines(Input& in) : in_(in), end_(line_end_of(in.peek(1))) {}

  /// Sets `line` to the next line without its line ending, or returns false at the end. The view is
  /// valid until the next call. Throws if the line is longer than `kMaxRecord` bytes.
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
    // Files that were concatenated have byte-order marks in the middle.
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    return true;
  }

  /// The number of the line last returned, counting from 1.
  std::uint64_t number() const { return number_; }
  /// Whether the line last returned had a line ending. If not, it may have been cut short.
  bool terminated() const { return terminated_; }

 private:
  Input& in_;
  char end_;
  std::uint64_t number_ = 0;
  bool terminated_ = true;
};

}  // namespace emberline
