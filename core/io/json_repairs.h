#pragma once
#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "core/io/decimal.h"

namespace emberline {

/// Rewrites what JavaScript and Python write but Boost.JSON refuses. Lengths stay as they are, so
/// that an error's position is still the file's.
class JsonRepairs {
 public:
  /// The longest thing that it must see whole: a pair of surrogates.
  static constexpr std::size_t kLookAhead = 12;

  /// Returns how much is done: `limit`, or a little more to finish an escape or a word.
  std::size_t apply(std::string& text, std::size_t limit) {
    std::size_t at = 0;
    while (at < limit) {
      at += plain_prefix(std::string_view(text).substr(at, limit - at));
      if (at < limit) at += in_string_ ? inside(text, at) : outside(text, at);
    }
    // The minus of -Infinity must be rewritten with it.
    return !in_string_ && at < text.size() && text[at - 1] == '-' ? at - 1 : at;
  }
  bool in_string() const { return in_string_; }

 private:
  /// How many bytes need no look, whether in a string or not.
  static std::size_t plain_prefix(std::string_view text) {
    static constexpr auto kSpecial = [] {
      std::array<bool, 256> special{};
      for (unsigned char c = 1; c < ' '; ++c) special[c] = c != '\n';
      for (const unsigned char c : {'"', '\\', 'N', 'I'}) special[c] = true;
      return special;
    }();
    const auto is_special = [](char c) { return kSpecial[static_cast<unsigned char>(c)]; };
    return static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_special) -
                                    text.begin());
  }

  std::size_t outside(std::string& text, std::size_t at) {
    in_string_ = text[at] == '"';
    if (text[at] != 'N' && text[at] != 'I') return 1;
    const std::string_view word = text[at] == 'N' ? "NaN" : "Infinity";
    if (text.compare(at, word.size(), word) != 0) return 1;
    if (at > 0 && text[at - 1] == '-') text[at - 1] = ' ';
    // An empty string reads as no number, like null, which would not fit.
    text.replace(at, word.size(), word.size(), ' ').replace(at, 2, "\"\"");
    return word.size();
  }

  std::size_t inside(std::string& text, std::size_t at) {
    const char c = text[at];
    in_string_ = c != '"';
    if (c > 0 && c < ' ' && c != '\n') text[at] = ' ';
    if (c != '\\' || at + 1 == text.size()) return 1;
    const unsigned half = surrogate_half(text, at);
    if (half == 0) return 2;
    if (half == 0xd800 && surrogate_half(text, at + 6) == 0xdc00) return 12;
    text.replace(at + 2, 4, "fffd");
    return 6;
  }

  /// 0xd800 or 0xdc00 if a surrogate's escape starts at `at`; otherwise 0.
  static unsigned surrogate_half(std::string_view text, std::size_t at) {
    if (at + 6 > text.size() || text.substr(at, 2) != "\\u") return 0;
    const unsigned code = parse_integer<unsigned>(text.substr(at + 2, 4), 16).value_or(0);
    return (code & 0xf800U) == 0xd800 ? code & 0xfc00U : 0;
  }

  bool in_string_ = false;
};

}  // namespace emberline
