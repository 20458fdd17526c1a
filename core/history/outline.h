#pragma once
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

namespace emberline {

/// The lines from `first` to `last`, both included.
struct LineSpan {
  std::int32_t first = 0;
  std::int32_t last = 0;

  bool contains(std::int32_t line) const { return first <= line && line <= last; }
};

/// The rough structure of a source text in any language: which lines are code, which line encloses
/// which, and where functions are declared. It goes by comments and indentation, and needs no
/// parser, so it also works on code that does not compile. Lines count from 1.
///
///     1  // Adds the items.          not code
///     2  int sum(List items) {       declares `sum`, and its block is 2 to 6
///     3    for (x : items) {         is under `sum`
///     4      total += x;             is under `sum`, by way of line 3
///     5    }
///     6  }
///
/// Several threads may use an outline at once.
class Outline {
 public:
  /// The ending of `path` tells how comments are written.
  Outline(std::string_view text, std::string_view path);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  std::int32_t size() const { return static_cast<std::int32_t>(lines_.size()) - 1; }
  /// The line without its comments and indentation. It is empty if there is no such line.
  std::string_view code(std::int32_t line) const;
  bool is_code(std::int32_t line) const { return !code(line).empty(); }
  /// Whether `word` is on the line, outside comments and not as part of a longer identifier.
  bool names(std::int32_t line, std::string_view word) const;

  /// Whether the line declares `word`, or a line that encloses it has that word.
  bool is_under(std::int32_t line, std::string_view word) const;
  /// Whether the line looks like the start of a definition of a function or class named `word`.
  bool declares(std::int32_t line, std::string_view word) const;
  /// The lines that declare each name, in order.
  using Declarations = std::map<std::string_view, std::vector<std::int32_t>>;
  const Declarations& declarations() const;
  std::span<const std::int32_t> declarations_of(std::string_view word) const;
  /// The innermost declaration of `word` whose block holds the line, or 0 if there is none.
  std::int32_t declaration_around(std::int32_t line, std::string_view word) const;

  /// The line, and all that it encloses.
  LineSpan block(std::int32_t line) const;
  /// The block of the function that starts on this line, which may be that of a decorator.
  LineSpan definition(std::int32_t line) const;
  /// All lines of the statement that the line is part of, such as a call with one argument a line.
  LineSpan statement(std::int32_t line) const;

  /// An estimate, which allows for declarations whether or not they have been looked for.
  std::size_t bytes() const { return code_.size() + 3 * sizeof(Line) * lines_.size(); }

 private:
  struct Line {
    std::string_view code;
    /// The line that encloses this one, or 0 at the top level.
    std::int32_t parent = 0;
    /// The last line that this one encloses, or else its own number.
    std::int32_t end = 0;
  };

  /// `original` is the text with its comments.
  void nest(std::string_view original, const std::vector<bool>& starts_in_string);
  void find_declarations() const;
  bool opens_block(std::int32_t line) const;
  bool declares_at(std::int32_t line, std::size_t at, std::size_t length) const;

  /// The text with each comment overwritten by spaces.
  std::string code_;
  /// Index 0 is a placeholder.
  std::vector<Line> lines_;
  mutable std::once_flag declarations_found_;
  mutable Declarations declarations_;
  mutable boost::unordered_flat_map<std::string_view, std::span<const std::int32_t>> by_word_;
};

/// Whether code could move between these two files unchanged, as between `a.cc` and `b.h`.
bool is_same_language(std::string_view path, std::string_view other);

}  // namespace emberline
