#pragma once
#include <string>
#include <string_view>

// Scans demangled function names, in which brackets nest and `operator<` is not a bracket. The
// functions accept any text, balanced or not, and take linear time.
namespace emberline {

/// Whether `c` can be part of an identifier. Every non-ASCII byte can.
inline bool is_word_char(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

/// Returns the index of the first of the characters `Wanted` at or after `from`, or npos. It is
/// several times as fast as `find_first_of`, which calls memchr for each byte of the text.
template <char... Wanted>
std::size_t find_any(std::string_view text, std::size_t from = 0) {
  for (std::size_t at = from; at < text.size(); ++at) {
    if (((text[at] == Wanted) || ...)) return at;
  }
  return std::string_view::npos;
}

/// Returns the index just past the piece that starts at `at`, which must be within `name`. A piece
/// is a bracketed group, a C++ operator's name such as `operator<<`, a word, or any other single
/// character. A group that is never closed runs to the end of the name.
std::size_t skip_piece(std::string_view name, std::size_t at);

/// Returns the index of the first `text` at or after `from` that starts a piece outside all
/// brackets, or npos. `text` must not be empty.
std::size_t find_outside(std::string_view name, std::string_view text, std::size_t from = 0);

/// Removes each bracketed group that opens with one of `openers` and directly follows a name. With
/// `"<("`, `f<T>(x)` becomes `f`, while `<module>`, `(anonymous namespace)::f` and `pkg.(*T).F`
/// stay as they are.
std::string without_groups(std::string_view name, std::string_view openers);

}  // namespace emberline
