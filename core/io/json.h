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

/// A cursor on a JSON document of any size, which holds one chunk of it at a time.
///
/// Reading is forgiving: a value of an unexpected type reads as nothing, and where the text is cut
/// or damaged every open object and array simply ends. Ask `cut` before trusting a record, and
/// `damage` at the end. Lone surrogates, NaN, Infinity and trailing commas are accepted.
class JsonReader {
 public:
  enum class Kind : std::uint8_t { end, object, array, close, key, string, number, literal };

  explicit JsonReader(Input& in);
  ~JsonReader();
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;

  /// What comes next, or `ahead` tokens after that.
  Kind peek(std::size_t ahead = 0) {
    if (at_ + ahead >= tokens_.size() && !refill(ahead)) return Kind::end;
    return tokens_[at_ + ahead].kind;
  }

  /// Calls `visit(key)` at each value of an object. What it does not read is skipped.
  template <class Visit>
  void members(Visit visit) {
    if (!enter(Kind::object)) return;
    for (std::string key; next_key(key);) read_or_skip([&] { visit(std::string_view(key)); });
  }
  /// Calls `visit()` at each item of an array. What it does not read is skipped.
  template <class Visit>
  void items(Visit visit) {
    if (!enter(Kind::array)) return;
    while (next_item()) read_or_skip(visit);
  }

  /// A number, also one that is written as a string.
  std::optional<Decimal> number() {
    if (peek() != Kind::number) return number_in_string();
    const Token& token = tokens_[at_++];
    return Decimal{token.value, token.size};
  }
  /// A number times ten to the `power`, rounded.
  std::optional<std::int64_t> integer(int power = 0) {
    const std::optional<Decimal> value = number();
    return value ? value->scaled(power) : std::nullopt;
  }
  /// Sets `values` to the next run of items of an array that has been entered, as `integer(power)`
  /// reads them but faster; `fallback` stands for what is not a number. False at the array's end.
  bool next_integers(std::vector<std::int64_t>& values, int power, std::int64_t fallback);
  /// A string, or the digits of a whole number. The view lasts until the cursor is next used.
  std::string_view text();
  void skip();

  // For documents that nest too deeply for `members` and `items`, which use the call stack.
  /// Steps into an object or an array, or else skips the value.
  bool enter(Kind kind);
  /// These step out of the object or array when it has no more.
  bool next_key(std::string& key);
  bool next_item() {
    const Kind kind = peek();
    if (kind == Kind::close) ++at_;
    cut_ = kind == Kind::end;
    return kind != Kind::close && kind != Kind::end;
  }

  /// Whether an object or array has been left because the text gave out.
  bool cut() const { return cut_; }
  /// After the document: what was wrong with the text, and where. Empty if nothing was.
  const std::string& damage() const;
  /// Whether the text just stops between two items of the outermost array.
  bool lacks_only_last_bracket() const;

 private:
  struct Token {
    /// A number's digits, or where a string starts in `text_`.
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
  bool refill(std::size_t ahead);
  std::optional<Decimal> number_in_string();
  std::string_view text_of(const Token& token) const;

  std::vector<Token> tokens_;
  std::string text_;
  std::string digits_;
  std::size_t at_ = 0;
  std::uint64_t passed_ = 0;
  bool cut_ = false;
  std::unique_ptr<Parser> parser_;
};

}  // namespace emberline
