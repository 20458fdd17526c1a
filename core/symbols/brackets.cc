#include "core/symbols/brackets.h"

#include <array>

#include "core/base/text.h"

namespace emberline {
namespace {

/// Returns the matching closing bracket, or 0 if `opener` is not an opening bracket.
char closer_of(char opener) {
  switch (opener) {
    case '(':
      return ')';
    case '<':
      return '>';
    case '[':
      return ']';
    case '{':
      return '}';
    default:
      return 0;
  }
}

/// Returns the index just past an operator's name at `at`, or `at` if there is none. Only the
/// operators whose names contain a bracket are recognized, since the others confuse nothing.
std::size_t skip_operator(std::string_view name, std::size_t at) {
  constexpr std::string_view kWord = "operator";
  constexpr std::array<std::string_view, 15> kLongestFirst = {
      " delete[]", " new[]", "<=>", "<<=", ">>=", "->*", "()", "[]",
      "<<",        ">>",     "<=",  ">=",  "->",  "<",   ">"};
  if (name[at] != 'o' || !name.substr(at).starts_with(kWord)) return at;
  if (at > 0 && is_word_char(name[at - 1])) return at;
  const std::size_t after = at + kWord.size();
  for (const std::string_view symbol : kLongestFirst) {
    if (name.substr(after).starts_with(symbol)) return after + symbol.size();
  }
  return at;
}

/// Returns the index just past the word at `at`, or `at + 1` if no word starts there.
std::size_t skip_word(std::string_view name, std::size_t at) {
  if (!is_word_char(name[at])) return at + 1;
  while (at < name.size() && is_word_char(name[at])) ++at;
  return at;
}

/// Returns the index just past the bracket that closes the one at `at`, or npos if none does.
std::size_t group_end(std::string_view name, std::size_t at) {
  const char opener = name[at];
  const char closer = closer_of(opener);
  std::size_t depth = 0;
  // In template arguments, a `<` or `>` in parentheses is a comparison, as in `f<(a > b)>`.
  std::size_t parentheses = 0;
  for (; at < name.size(); ++at) {
    const char c = name[at];
    if (is_word_char(c)) {
      at = std::max(skip_operator(name, at), skip_word(name, at)) - 1;
    } else if (opener == '<' && c == '(') {
      ++parentheses;
    } else if (parentheses > 0) {
      if (c == ')') --parentheses;
    } else if (c == opener) {
      ++depth;
    } else if (c == closer && (c != '>' || name[at - 1] != '-') && --depth == 0) {
      return at + 1;
    }
  }
  return npos;
}

/// Whether the `<` at `at` opens Rust's generic arguments, as in `f::<T>` but not `m::<impl T>::f`.
bool is_turbofish(std::string_view name, std::size_t at) {
  return name.substr(0, at + 1).ends_with("::<") && !name.substr(at).starts_with("<impl ");
}

}  // namespace

std::size_t skip_piece(std::string_view name, std::size_t at) {
  if (closer_of(name[at]) != 0) return std::min(group_end(name, at), name.size());
  return std::max(skip_operator(name, at), skip_word(name, at));
}

std::size_t find_outside(std::string_view name, std::string_view text, std::size_t from) {
  if (name.find(text, from) == npos) return npos;
  for (std::size_t at = from; at < name.size(); at = skip_piece(name, at)) {
    if (name[at] == text[0] && name.substr(at).starts_with(text)) return at;
  }
  return npos;
}

std::string without_groups(std::string_view name, std::string_view openers) {
  std::string kept;
  kept.reserve(name.size());
  bool follows_name = false;
  for (std::size_t at = 0; at < name.size();) {
    const char c = name[at];
    if (const std::size_t end = skip_operator(name, at); end != at) {
      kept += name.substr(at, end - at);
      // In `operator<< <char>`, the space goes with the template arguments.
      at = name.substr(end).starts_with(" <") && openers.find('<') != npos ? end + 1 : end;
      follows_name = true;
    } else if (is_word_char(c)) {
      const std::size_t word_end = skip_word(name, at);
      kept += name.substr(at, word_end - at);
      at = word_end;
      follows_name = true;
    } else if (closer_of(c) != 0 && openers.find(c) != npos &&
               (follows_name || is_turbofish(name, at))) {
      const std::size_t close = group_end(name, at);
      if (close == npos) return kept.append(name.substr(at));
      if (!follows_name && kept.ends_with("::")) kept.resize(kept.size() - 2);
      at = close;
      follows_name = true;
    } else {
      kept += c;
      ++at;
      // Symbols directly after a name are part of it, as in `operator*=` and Julia's `push!`.
      constexpr std::string_view kSymbols = "!=*/%^|&~-";
      follows_name = c == '>' || c == ')' || c == ']' || c == '}' ||
                     (follows_name && kSymbols.find(c) != npos) || kept.ends_with("operator+") ||
                     kept.ends_with("operator++");
    }
  }
  return kept;
}

}  // namespace emberline
