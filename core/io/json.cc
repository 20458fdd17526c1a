#include "core/io/json.h"

#include <algorithm>

#include <boost/json/basic_parser_impl.hpp>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

namespace emberline {
namespace {

using boost::json::error_code;
using Piece = boost::json::string_view;

constexpr std::size_t kChunk = std::size_t{32} << 10;
/// The longest thing that `Repairs` must see whole: a pair of surrogates.
constexpr std::size_t kLookAhead = 12;

/// Rewrites what JavaScript and Python write but Boost.JSON refuses. Lengths stay as they are, so
/// that an error's position is still the file's.
class Repairs {
 public:
  /// Returns how much is done: `limit`, or a little more to finish an escape or a word.
  std::size_t apply(std::string& text, std::size_t limit) {
    constexpr std::size_t kBlock = 32;
    std::size_t at = 0;
    while (at < limit) {
      const std::size_t stop = std::min(at + kBlock, limit);
      if (!in_string_ && stop - at == kBlock && only_numbers(&text[at], kBlock)) at = stop;
      while (at < stop) at += in_string_ ? inside(text, at) : outside(text, at);
    }
    // The minus of -Infinity must be rewritten with it.
    return !in_string_ && at < text.size() && text[at - 1] == '-' ? at - 1 : at;
  }

 private:
  static bool only_numbers(const char* block, std::size_t size) {
    unsigned char other = 0;
    for (std::size_t i = 0; i < size; ++i) {
      other |= static_cast<unsigned char>(block[i] == '"' || block[i] >= 'A');
    }
    return other == 0;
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

boost::json::parse_options options() {
  boost::json::parse_options chosen;
  chosen.max_depth = kMaxNesting;
  chosen.allow_invalid_utf8 = true;
  chosen.allow_trailing_commas = true;
  return chosen;
}

}  // namespace

/// Turns the parser's calls into tokens.
class Json::Handler {
 public:
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = kMaxRecord;
  static constexpr std::size_t max_string_size = kMaxRecord;

  explicit Handler(Json* json) : json_(*json) {}

  bool on_document_begin(error_code&) { return true; }
  bool on_document_end(error_code&) { return true; }
  bool on_object_begin(error_code&) { return open(Kind::object); }
  bool on_array_begin(error_code&) { return open(Kind::array); }
  bool on_object_end(std::size_t, error_code&) { return close(); }
  bool on_array_end(std::size_t, error_code&) { return close(); }
  bool on_key_part(Piece piece, std::size_t, error_code&) { return part(piece); }
  bool on_string_part(Piece piece, std::size_t, error_code&) { return part(piece); }
  bool on_key(Piece piece, std::size_t, error_code&) { return add_text(Kind::key, piece); }
  bool on_string(Piece piece, std::size_t, error_code&) { return add_text(Kind::string, piece); }
  bool on_number_part(Piece piece, error_code&) { return part(piece); }
  bool on_int64(std::int64_t value, Piece, error_code&) {
    parts_.clear();
    return add(Kind::number, value);
  }
  bool on_uint64(std::uint64_t, Piece piece, error_code&) { return add_decimal(piece); }
  bool on_double(double, Piece piece, error_code&) { return add_decimal(piece); }
  bool on_bool(bool, error_code&) { return add(Kind::literal); }
  bool on_null(error_code&) { return add(Kind::literal); }
  bool on_comment_part(Piece, error_code&) { return true; }
  bool on_comment(Piece, error_code&) { return true; }

  std::size_t depth() const { return depth_; }
  bool finished() const { return finished_; }

 private:
  bool add(Kind kind, std::int64_t value = 0, std::int32_t size = 0) {
    json_.tokens_.push_back({value, size, kind});
    return true;
  }
  bool open(Kind kind) {
    ++depth_;
    return add(kind);
  }
  bool close() {
    finished_ = --depth_ == 0;
    return add(Kind::close);
  }
  bool part(Piece piece) {
    parts_.append(piece.data(), piece.size());
    if (parts_.size() <= kMaxRecord) return true;
    throw Error(ErrorKind::over_limit, "it has a JSON value of more than 64 MiB");
  }
  bool add_text(Kind kind, Piece piece) {
    add(kind, static_cast<std::int64_t>(json_.text_.size()),
        static_cast<std::int32_t>(parts_.size() + piece.size()));
    json_.text_.append(parts_).append(piece.data(), piece.size());
    parts_.clear();
    return true;
  }
  // The parser's own doubles are not correctly rounded.
  bool add_decimal(Piece piece) {
    part(piece);
    const std::optional<Decimal> value = Decimal::parse(parts_);
    parts_.clear();
    return value ? add(Kind::number, value->digits, value->exponent) : add(Kind::literal);
  }

  Json& json_;
  std::string parts_;
  std::size_t depth_ = 0;
  bool finished_ = false;
};

class Json::Parser {
 public:
  Parser(Json* json, Input& in) : in_(in), parser_(options(), json) {}

  /// Parses one more chunk; false if there is none.
  bool advance() {
    if (ended_) return false;
    chunk_ = in_.peek(kChunk + kLookAhead).substr(0, kChunk + kLookAhead);
    if (chunk_.empty()) {
      between_items = parser_.handler().depth() == 1;
      end("the JSON is cut short at byte " + std::to_string(in_.offset()));
      return false;
    }
    const std::size_t size = repairs_.apply(chunk_, std::min(kChunk, chunk_.size()));
    error_code error;
    in_.skip(parser_.write_some(true, chunk_.data(), size, error));
    if (parser_.handler().finished()) {
      end(rest_is_blank()
              ? ""
              : "text follows the end of the JSON, at byte " + std::to_string(in_.offset()));
    } else if (error == boost::json::error::too_deep) {
      throw Error(ErrorKind::over_limit, "its JSON is nested more than 10,000 levels deep");
    } else if (error) {
      end("the JSON is damaged at byte " + std::to_string(in_.offset()) + ", before " +
          quoted_excerpt(in_.peek(20).substr(0, 20)));
    }
    return true;
  }

  std::string damage;
  bool between_items = false;

 private:
  bool rest_is_blank() {
    for (std::string_view rest; !(rest = in_.peek(1)).empty(); in_.skip(rest.size())) {
      if (!trim(rest).empty()) return false;
    }
    return true;
  }

  void end(std::string why) {
    ended_ = true;
    damage = std::move(why);
  }

  Input& in_;
  boost::json::basic_parser<Handler> parser_;
  Repairs repairs_;
  std::string chunk_;
  bool ended_ = false;
};

Json::Json(Input& in) : parser_(std::make_unique<Parser>(this, in)) {}
Json::~Json() = default;

bool Json::refill(std::size_t ahead) {
  tokens_.erase(tokens_.begin(), tokens_.begin() + static_cast<std::ptrdiff_t>(at_));
  passed_ += std::exchange(at_, 0);
  std::string kept;
  for (Token& token : tokens_) {
    if (token.kind != Kind::key && token.kind != Kind::string) continue;
    const std::string_view text = text_of(token);
    token.value = static_cast<std::int64_t>(kept.size());
    kept += text;
  }
  text_.assign(kept);
  while (tokens_.size() <= ahead) {
    if (!parser_->advance()) return false;
  }
  return true;
}

std::string_view Json::text_of(const Token& token) const {
  return {text_.data() + token.value, static_cast<std::size_t>(token.size)};
}

std::optional<Decimal> Json::number_in_string() { return Decimal::parse(trim(text())); }

std::string_view Json::text() {
  if (peek() == Kind::string) return text_of(tokens_[at_++]);
  if (peek() != Kind::number) {
    skip();
    return {};
  }
  const Token& token = tokens_[at_++];
  digits_ = std::to_string(Decimal{token.value, token.size}.scaled(0).value_or(token.value));
  return digits_;
}

void Json::skip() {
  std::size_t depth = 0;
  do {
    const Kind kind = peek();
    cut_ = kind == Kind::end;
    if (cut_) return;
    ++at_;
    if (kind == Kind::object || kind == Kind::array) ++depth;
    if (kind == Kind::close) --depth;
  } while (depth > 0);
}

bool Json::enter(Kind kind) {
  if (peek() != kind) {
    skip();
    return false;
  }
  ++at_;
  return true;
}

bool Json::next_key(std::string& key) {
  if (!next_item()) return false;
  key = text_of(tokens_[at_++]);
  return true;
}

const std::string& Json::damage() const { return parser_->damage; }

bool Json::lacks_only_last_bracket() const { return parser_->between_items; }

}  // namespace emberline
