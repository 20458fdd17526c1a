#pragma once
#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace emberline {

/// Whether the byte can be part of an identifier or a number. Every non-ASCII byte can.
inline bool is_word_byte(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

/// The identifier that `text` starts with, which may be empty.
inline std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_byte)};
}

/// The identifier that `text` ends with, which may be empty.
inline std::string_view last_word(std::string_view text) {
  return {std::find_if_not(text.rbegin(), text.rend(), is_word_byte).base(), text.end()};
}

/// Where `word` next occurs in `text` other than as part of a longer identifier, or `npos`.
inline std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0) {
  const auto is_part = [&](std::size_t at) { return at < text.size() && is_word_byte(text[at]); };
  if (word.empty()) return std::string_view::npos;
  std::size_t at = text.find(word, from);
  while (at != std::string_view::npos && (is_part(at - 1) || is_part(at + word.size()))) {
    at = text.find(word, at + 1);
  }
  return at;
}

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace emberline
