#pragma once
#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "core/io/decimal.h"

namespace emberline {

/// Rewrites, in place, the invalid JSON that JavaScript and Python write and Boost.JSON refuses:
/// - `NaN`, `Infinity` and `-Infinity` become `""`, padded with spaces.
/// - The escape of a lone surrogate becomes `\ufffd`.
/// - A raw control character in a string becomes a space, except for NUL and line feed.
/// - A comma before the first item of the document's first array becomes a space. Some writers of
///   traces put a comma before every event.
///
/// The length never changes, so an error's offset is still an offset in the file. One object must
/// see the whole document in order, because it tracks whether it is inside a string.
class JsonRepairs {
 public:
  /// The length of the longest sequence that must be seen whole: a surrogate pair, `\ud83d\ude00`.
  static constexpr std::size_t kLookAhead = 12;

  /// Repairs the first `limit` bytes of `text`, which must hold `kLookAhead` more unless the
  /// document ends. Returns how many bytes are ready to parse, and the next call must start there.
  /// That is about `limit`: a little more to finish an escape or a word, or one less to hold back a
  /// minus.
  std::size_t apply(std::string& text, std::size_t limit) {
    std::size_t at = 0;
    while (at < limit) {
      at += plain_prefix(std::string_view(text).substr(at, limit - at));
      if (at == limit) break;
      if (text[at] == '"') {
        in_string_ = !in_string_;
        ++at;
      } else {
        at += in_string_ ? repair_inside(text, at) : repair_outside(text, at);
      }
    }
    // A trailing minus may belong to `-Infinity`, so it is left for the next call.
    return !in_string_ && at < text.size() && text[at - 1] == '-' ? at - 1 : at;
  }
  bool in_string() const { return in_string_; }

 private:
  /// Counts the leading bytes that need no attention, whether they are in a string or not.
  std::size_t plain_prefix(std::string_view text) const {
    static constexpr auto kSpecial = [] {
      std::array<bool, 256> special{};
      for (unsigned char c = 1; c < ' '; ++c) special[c] = c != '\n';
      for (const unsigned char c : {'"', '\\', 'N', 'I'}) special[c] = true;
      return special;
    }();
    const auto is_special = [](char c) { return kSpecial[static_cast<unsigned char>(c)]; };
    const auto plain =
        static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_special) - text.begin());
    return before_arrays_ ? std::min(plain, text.substr(0, plain).find('[')) : plain;
  }

  /// Handles the special byte at `at`, which is outside any string, and returns how far to advance.
  std::size_t repair_outside(std::string& text, std::size_t at) {
    if (text[at] == '[') {
      before_arrays_ = false;
      const std::size_t item = text.find_first_not_of(" \t\r\n", at + 1);
      if (item != std::string::npos && text[item] == ',') text[item] = ' ';
    }
    if (text[at] != 'N' && text[at] != 'I') return 1;
    const std::string_view word = text[at] == 'N' ? "NaN" : "Infinity";
    if (text.compare(at, word.size(), word) != 0) return 1;
    if (at > 0 && text[at - 1] == '-') text[at - 1] = ' ';
    // `null` is longer than `NaN`. An empty string fits, and also reads as "not a number".
    text.replace(at, word.size(), word.size(), ' ').replace(at, 2, "\"\"");
    return word.size();
  }

  /// Like `repair_outside`, for a byte within a string.
  std::size_t repair_inside(std::string& text, std::size_t at) {
    const char c = text[at];
    if (c > 0 && c < ' ' && c != '\n') text[at] = ' ';
    if (c != '\\' || at + 1 == text.size()) return 1;
    const unsigned half = surrogate_half(text, at);
    if (half == 0) return 2;
    if (half == 0xd800 && surrogate_half(text, at + 6) == 0xdc00) return 12;
    text.replace(at + 2, 4, "fffd");
    return 6;
  }

  /// Returns 0xd800 or 0xdc00 if the escape of a high or low surrogate starts at `at`, and else 0.
  static unsigned surrogate_half(std::string_view text, std::size_t at) {
    if (at + 6 > text.size() || text.substr(at, 2) != "\\u") return 0;
    const unsigned code = parse_integer<unsigned>(text.substr(at + 2, 4), 16).value_or(0);
    return (code & 0xf800U) == 0xd800 ? code & 0xfc00U : 0;
  }

  bool in_string_ = false;
  bool before_arrays_ = true;
};

}  // namespace emberline
