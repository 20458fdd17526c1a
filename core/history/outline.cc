#include "core/history/outline.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/history/comments.h"
#include "core/history/words.h"
#include "core/io/text_file.h"

namespace emberline {
namespace {

/// A longer line is minified code, and is not searched for declarations.
constexpr std::size_t kLongestDeclaration = 1000;

std::size_t indentation_of(std::string_view line) {
  constexpr std::size_t kTab = 8;
  std::size_t width = 0;
  for (const char letter : line) {
    if (letter != ' ' && letter != '\t') break;
    width = letter == ' ' ? width + 1 : (width / kTab + 1) * kTab;
  }
  return width;
}

/// Whether the line's indentation says nothing of its place: a preprocessor line, or a label.
bool ignores_indentation(std::string_view code) {
  const std::string_view word = first_word(code);
  const bool is_label = code.size() == word.size() + 1 && code.back() == ':' &&
                        !is_among(word, {"else", "try", "except", "finally"});
  return is_label || (code.front() == '#' && !code.starts_with("#["));
}

/// Whether the line belongs to the one above it that has the same indentation, as a `}` does.
bool continues_block(std::string_view code) {
  return std::string_view("{})]").find(code.front()) != npos ||
         is_among(first_word(code), {"end", "where", "rescue", "ensure"});
}

bool is_declaring_keyword(std::string_view word) {
  return is_among(
      word, {"func", "def", "fn", "function", "fun", "sub", "proc", "subroutine", "macro", "class",
             "struct", "record", "enum", "object", "interface", "cdef"});
}

bool is_statement_keyword(std::string_view word) {
  return is_among(
      word, {"if",    "else",   "elif",   "elseif", "for",   "foreach", "while", "switch",  "case",
             "match", "return", "yield",  "await",  "throw", "raise",   "new",   "with",    "try",
             "catch", "except", "assert", "go",     "defer", "do",      "func",  "function"});
}

}  // namespace

Outline::Outline(std::string_view text, std::string_view path) : code_(text), lines_(1) {
  nest(text, blank_out_comments(code_, path));
}

void Outline::nest(std::string_view original, const std::vector<bool>& starts_in_string) {
  std::vector<std::string_view> texts = split_lines(code_);
  if (texts.back().empty()) texts.pop_back();
  lines_.reserve(texts.size() + 1);
  // The lines that enclose the current one, with their indentation, outermost first.
  std::vector<std::pair<std::int32_t, std::size_t>> open;
  for (const std::string_view text : texts) {
    const auto number = static_cast<std::int32_t>(lines_.size());
    const std::string_view code = trim(text);
    const bool is_placed =
        !code.empty() && !starts_in_string[lines_.size() - 1] && !ignores_indentation(code);
    // A declaration starts where a comment before it does, as in `/*static*/ void Node::free() {`.
    // A comment before a statement may be out in the margin instead.
    const std::string_view written =
        code.ends_with(';') ? text : original.substr(text.data() - code_.data(), text.size());
    const std::size_t indentation = is_placed ? indentation_of(written) : 0;
    const bool continues = is_placed && continues_block(code);
    while (is_placed && !open.empty() && open.back().second + (continues ? 0 : 1) > indentation) {
      open.pop_back();
    }
    lines_.push_back({code, open.empty() ? 0 : open.back().first, number});
    if (!is_placed) continue;
    lines_[lines_.back().parent].end = number;
    if (open.empty() || open.back().second < indentation) open.emplace_back(number, indentation);
  }
  for (std::int32_t line = size(); line >= 1; --line) {
    const Line& child = lines_[line];
    if (child.end > line) lines_[child.parent].end = std::max(lines_[child.parent].end, child.end);
  }
}

std::string_view Outline::code(std::int32_t line) const {
  return line >= 1 && line <= size() ? lines_[line].code : std::string_view();
}

bool Outline::names(std::int32_t line, std::string_view word) const {
  return find_word(code(line), word) != npos;
}

bool Outline::is_under(std::int32_t line, std::string_view word) const {
  if (!is_code(line)) return false;
  for (std::int32_t above = lines_[line].parent; above != 0; above = lines_[above].parent) {
    if (names(above, word)) return true;
  }
  return declares(line, word);
}

bool Outline::declares(std::int32_t line, std::string_view word) const {
  const std::string_view text = code(line);
  if (text.size() > kLongestDeclaration) return false;
  for (std::size_t at = find_word(text, word); at != npos; at = find_word(text, word, at + 1)) {
    if (declares_at(line, at, word.size())) return true;
  }
  return false;
}

/// Whether the identifier at this place in the line's code is being defined there.
bool Outline::declares_at(std::int32_t line, std::size_t at, std::size_t length) const {
  const std::string_view text = code(line);
  std::string_view before = trim(text.substr(0, at));
  const std::string_view after = trim(text.substr(at + length));
  const bool has_body = lines_[line].end > line;
  const std::string_view word = text.substr(at, length);
  if (after.starts_with('.') || is_statement_keyword(word) ||
      is_among(word, {"pub", "__attribute__", "__declspec", "decltype"}))
    return false;
  // `def self.parse`, `function M.parse` and `function* parse`.
  std::string_view owner = before;
  while (owner.ends_with('.') || owner.ends_with('*')) {
    owner.remove_suffix(1);
    if (!is_declaring_keyword(last_word(owner))) owner.remove_suffix(last_word(owner).size());
    owner = trim(owner);
  }
  if (is_declaring_keyword(last_word(owner))) {
    // `struct node *next(…)` declares `next`, and `struct node;` has no body.
    return has_body ? !after.starts_with('*') : after.find_first_of("{:=") != npos;
  }
  // A method in Go: `func (t *Tree) Insert(`.
  if (text.starts_with("func (") && before.ends_with(')')) {
    return std::ranges::count(before, ')') == 1 && after.starts_with('(');
  }
  if (is_statement_keyword(first_word(text)) || after.empty() ||
      std::ranges::count(before, '(') != std::ranges::count(before, ')'))
    return false;
  // `parse = (text) => {` and `parse: function (text) {`.
  if ((after.front() == '=' || after.front() == ':') && !after.starts_with("::")) {
    const std::string_view value = trim(after.substr(1));
    return is_among(first_word(value), {"function", "lambda", "async"}) ||
           (value.find("=>") != npos && value.find('.') > value.find("=>") &&
            value.find('(', 1) > value.find("=>"));
  }
  // `static int parse(const char* text) {`, which must be told from a call.
  const bool is_operator = word == "operator";
  if (!is_operator && after.front() != '(' && !after.starts_with("!(") &&
      (after.front() != '<' || after.find(">(") == npos)) {
    return false;
  }
  if (before.ends_with('.') || before.ends_with("->") ||
      before.substr(before.rfind(')') + 1).find_first_of("=\"?") != npos) {
    return false;
  }
  // The parameters must be followed by a body, and not by the end of a statement.
  int depth = 0;
  for (std::int32_t next = line; next <= lines_[line].end; ++next) {
    const std::string_view part = next == line ? after : code(next);
    for (const char c : part) {
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (depth != 0) continue;
      if (c == ';' || c == '.') return c == '.' && text.ends_with('{');
      // The `=` is that of Julia's `f(x) = …` or of C#'s `=>`.
      if (c == '{' || (c == '=' && !is_operator)) return true;
    }
  }
  return false;
}

void Outline::find_declarations() const {
  Declarations all;
  for (std::int32_t line = 1; line <= size(); ++line) {
    const std::string_view text = code(line);
    if (text.size() > kLongestDeclaration) continue;
    if (lines_[line].end == line && text.find_first_of("{:=") == npos) continue;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const std::string_view word = first_word(text.substr(at));
      if (!word.empty() && declares_at(line, at, word.size())) {
        std::vector<std::int32_t>& lines = all[word];
        if (lines.empty() || lines.back() != line) lines.push_back(line);
      }
      at += word.size();
    }
  }
  declarations_ = std::move(all);
  by_word_ = {declarations_.begin(), declarations_.end()};
}

const Outline::Declarations& Outline::declarations() const {
  std::call_once(declarations_found_, &Outline::find_declarations, this);
  return declarations_;
}

std::span<const std::int32_t> Outline::declarations_of(std::string_view word) const {
  if (declarations().empty()) return {};
  const auto found = by_word_.find(word);
  return found == by_word_.end() ? std::span<const std::int32_t>() : found->second;
}

std::int32_t Outline::declaration_around(std::int32_t line, std::string_view word) const {
  if (line < 1 || line > size()) return 0;
  while (line != 0 && !declares(line, word)) line = lines_[line].parent;
  return line;
}

LineSpan Outline::block(std::int32_t line) const {
  return {line, line >= 1 && line <= size() ? lines_[line].end : line};
}

LineSpan Outline::definition(std::int32_t line) const {
  std::int32_t header = line;
  while (code(header).starts_with('@') && !opens_block(header)) header = block(header).last + 1;
  return {line, std::min(block(header).last, size())};
}

bool Outline::opens_block(std::int32_t line) const {
  const std::string_view text = code(line);
  return text.ends_with('{') || text.ends_with(':') || code(line + 1) == "{" ||
         is_declaring_keyword(first_word(text)) ||
         is_among(first_word(text), {"if", "else", "for", "while"});
}

LineSpan Outline::statement(std::int32_t line) const {
  if (!is_code(line)) return {line, line};
  while (lines_[line].parent != 0 && !opens_block(lines_[line].parent)) line = lines_[line].parent;
  return opens_block(line) ? LineSpan{line, line} : block(line);
}

bool is_same_language(std::string_view path, std::string_view other) {
  const auto family = [](std::string_view name) -> std::string {
    const std::string extension = extension_of(name);
    if (is_among(extension, {"h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "inl", "ipp"}))
      return "c";
    if (is_among(extension, {"mjs", "cjs", "jsx"})) return "js";
    if (is_among(extension, {"mts", "cts", "tsx"})) return "ts";
    // A JVM class's recorded path always ends in `.java`.
    return is_among(extension, {"kt", "scala", "groovy"}) ? "java" : extension;
  };
  return family(path) == family(other);
}

}  // namespace emberline
