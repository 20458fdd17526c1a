#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/decimal.h"
#include "core/io/input.h"

namespace emberline {

/// A pull parser for a JSON document of any size, which keeps only one chunk of it in memory. This
/// sums the numbers in `{"samples": [1, 2, 3], "other": …}`:
///
///     json.members([&](std::string_view key) {
///       if (key == "samples") json.items([&] { sum += json.integer().value_or(0); });
///     });
///
/// Reading is forgiving. A value of an unexpected type is skipped and reads as nothing. Where the
/// text is cut short or damaged, every open object and array simply ends, so check `cut` before
/// trusting a record, and `damage` at the end. Lone surrogates, NaN, Infinity and trailing commas
/// are accepted. Only exceeded limits and the stream's own errors throw.
class JsonReader {
 public:
  /// The kinds of token. `object` and `array` are the opening brackets, and `close` is either
  /// closing bracket. `literal` is true, false or null, and `end` means that there are no more
  /// tokens.
  enum class Kind : std::uint8_t { end, object, array, close, key, string, number, literal };

  explicit JsonReader(Input& in);
  ~JsonReader();
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;

  /// Returns the kind of the next token, or of the token `ahead` places after it, consuming
  /// nothing.
  Kind peek(std::size_t ahead = 0) {
    if (at_ + ahead >= tokens_.size() && !refill(ahead)) return Kind::end;
    return tokens_[at_ + ahead].kind;
  }

  /// Reads an object, calling `visit(key)` with the cursor at each member's value. `visit` must
  /// read the whole value or none of it; in the latter case the value is skipped.
  template <class Visit>
  void members(Visit visit) {
    if (!enter(Kind::object)) return;
    for (std::string key; next_key(key);) read_or_skip([&] { visit(std::string_view(key)); });
  }
  /// Reads an array, calling `visit()` with the cursor at each item, under the rule of `members`.
  template <class Visit>
  void items(Visit visit) {
    if (!enter(Kind::array)) return;
    while (next_item()) read_or_skip(visit);
  }

  /// Reads a number, or a string that holds one.
  std::optional<Decimal> number() {
    if (peek() != Kind::number) return number_in_string();
    const Token& token = tokens_[at_++];
    return Decimal{token.value, token.size};
  }
  /// Reads a number and returns it times ten to the `power`, rounded, or nothing if it does not
  /// fit.
  std::optional<std::int64_t> integer(int power = 0) {
    const std::optional<Decimal> value = number();
    return value ? value->scaled(power) : std::nullopt;
  }
  /// A faster way to call `integer(power)` on each item of an array that has been entered. Each
  /// call replaces `values` with one or more further items, using `fallback` for an item that is no
  /// number. At the end of the array it steps out and returns false.
  bool next_integers(std::vector<std::int64_t>& values, int power, std::int64_t fallback);
  /// Reads a string. A number is rounded to an integer and returned as its digits, and any other
  /// value gives "". The view is valid until the reader is next used.
  std::string_view text();
  /// Reads a value, and returns whether it is `true`.
  bool boolean() {
    const bool is_true = peek() == Kind::literal && tokens_[at_].value == 1;
    skip();
    return is_true;
  }
  /// Returns the next token's text without consuming it, or "" if it is not a string.
  std::string_view peek_text() { return peek() == Kind::string ? text_of(tokens_[at_]) : ""; }
  /// Skips one value, with everything nested in it.
  void skip();

  /// Steps into the next value if it is of `kind` (object or array). Otherwise it skips the value
  /// and returns false. This and the next two methods let a caller keep its own stack, for
  /// documents that nest too deeply for the recursion of `members` and `items`.
  bool enter(Kind kind);
  /// Reads the next key of the current object. If there is none, it steps out and returns false.
  bool next_key(std::string& key);
  /// Whether the current array has another item. If it has none, this steps out of the array.
  bool next_item() {
    const Kind kind = peek();
    if (kind == Kind::close) ++at_;
    cut_ = kind == Kind::end;
    return kind != Kind::close && kind != Kind::end;
  }

  /// Whether the last object or array ended because the text was cut short or damaged.
  bool cut() const { return cut_; }
  /// Once the document has been read, what was wrong with its text and where, or "" if nothing was.
  const std::string& damage() const;
  /// Whether the text ended with only the outermost bracket still open. Chrome's trace format
  /// allows that.
  bool lacks_only_last_bracket() const;
  /// Once the document has been read, goes on to another that follows it, as in a file with one on
  /// each line. Returns false if there is none.
  bool next_document();

 private:
  struct Token {
    /// A number's digits, where a string starts in `text_`, or 1 for `true`.
    std::int64_t value;
    /// A number's exponent, or a string's length.
    std::int32_t size;
    Kind kind;
  };
  class Handler;
  class Parser;

  template <class Read>
  void read_or_skip(Read&& read) {
    const std::uint64_t before = passed_ + at_;
    read();
    if (passed_ + at_ == before) skip();
  }
  /// Drops the consumed tokens, and parses until there are more than `ahead`. Returns false if the
  /// text ends first.
  bool refill(std::size_t ahead);
  std::optional<Decimal> number_in_string();
  std::string_view text_of(const Token& token) const;

  /// The tokens of the current chunk, of which `at_` is the next to be read.
  std::vector<Token> tokens_;
  /// The text of the keys and strings in `tokens_`, end to end.
  std::string text_;
  /// Holds the result of `text()` for a number.
  std::string digits_;
  std::size_t at_ = 0;
  /// How many tokens came before `tokens_`.
  std::uint64_t passed_ = 0;
  bool cut_ = false;
  std::unique_ptr<Parser> parser_;
};

}  // namespace emberline
