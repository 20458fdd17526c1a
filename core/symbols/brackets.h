#pragma once
#include <string>
#include <string_view>

// Finds the bracketed parts of a function's name. Each function takes linear time.
namespace emberline {

inline bool is_word_char(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

/// `text.find_first_of(Wanted...)`, which is several times slower since it calls memchr a byte.
template <char... Wanted>
std::size_t find_any(std::string_view text, std::size_t from = 0) {
  for (std::size_t at = from; at < text.size(); ++at) {
    if (((text[at] == Wanted) || ...)) return at;
  }
  return std::string_view::npos;
}

/// The end of the bracketed group, C++ operator name (`operator<<`), word or other character that
/// starts at `at`. A group that never closes runs to the end.
std::size_t skip_piece(std::string_view name, std::size_t at);

/// The first `text` at or after `from` that is outside all brackets.
std::size_t find_outside(std::string_view name, std::string_view text, std::size_t from = 0);

/// Without the groups that open with one of `openers` and follow a name: `f<T>(x)` loses both,
/// while `<module>`, `(anonymous namespace)::f` and `pkg.(*T).F` lose nothing.
std::string without_groups(std::string_view name, std::string_view openers);

}  // namespace emberline
