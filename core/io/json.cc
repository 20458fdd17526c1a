#include "core/io/json.h"

#include <algorithm>

#include <boost/json/basic_parser_impl.hpp>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/json_repairs.h"

namespace emberline {
namespace {

using boost::json::error_code;
using Piece = boost::json::string_view;

constexpr std::size_t kJsonChunk = std::size_t{32} << 10;

boost::json::parse_options options() {
  boost::json::parse_options chosen;
  chosen.max_depth = kMaxNesting;
  chosen.allow_invalid_utf8 = true;
  chosen.allow_trailing_commas = true;
  return chosen;
}

}  // namespace

/// Receives the events of Boost.JSON's parser and appends them to the reader's tokens. Boost
/// dictates the names of the `max_` constants and the `on_` methods.
class JsonReader::Handler {
 public:
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  // `part` enforces the limit on length instead, because Boost's error would look like damage.
  static constexpr std::size_t max_key_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;

  explicit Handler(JsonReader* json) : json_(*json) {}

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
    if (!parts_.empty()) parts_.clear();
    return add(Kind::number, value);
  }
  bool on_uint64(std::uint64_t, Piece piece, error_code&) { return add_decimal(piece); }
  bool on_double(double, Piece piece, error_code&) { return add_decimal(piece); }
  bool on_bool(bool value, error_code&) { return add(Kind::literal, value ? 1 : 0); }
  bool on_null(error_code&) { return add(Kind::literal); }
  bool on_comment_part(Piece, error_code&) { return true; }
  bool on_comment(Piece, error_code&) { return true; }

  std::size_t depth() const { return open_.size(); }
  bool finished() const { return finished_; }
  bool in_array() const { return !open_.empty() && open_.back() == Kind::array; }

  /// A fast path that adds the leading run of `integer,` items in `text`, and returns how many
  /// bytes they take. The largest profiles consist mostly of such arrays, and this is several times
  /// as fast as the parser.
  std::size_t add_integers(std::string_view text) {
    constexpr std::ptrdiff_t kMostDigits = 18;
    // Ending just after a comma lets the inner loops run without bounds checks.
    const char* const end = text.data() + (text.rfind(',') + 1);
    const char* done = text.data();
    for (const char* at = done; at != end; done = ++at) {
      while (*at == ' ' || *at == '\n') ++at;
      const bool negative = *at == '-';
      const char* const digits = at += negative ? 1 : 0;
      std::uint64_t value = 0;
      for (; is_digit(*at); ++at) value = value * 10 + static_cast<unsigned>(*at - '0');
      if (*at != ',' || at == digits || at - digits > kMostDigits) break;
      add(Kind::number, static_cast<std::int64_t>(negative ? -value : value));
    }
    return static_cast<std::size_t>(done - text.data());
  }

 private:
  bool add(Kind kind, std::int64_t value = 0, std::int32_t size = 0) {
    // The token is filled in place. Copying a temporary would read its three narrow stores back as
    // one wide load, which stalls the processor.
    Token& token = json_.tokens_.emplace_back();
    token.value = value;
    token.size = size;
    token.kind = kind;
    return true;
  }
  bool open(Kind kind) {
    open_.push_back(kind);
    return add(kind);
  }
  bool close() {
    open_.pop_back();
    finished_ = open_.empty();
    return add(Kind::close);
  }
  /// Collects a piece of a key, string or number that the parser delivers in several pieces.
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
  /// Parses the number from its text, because the parser's own doubles are not correctly rounded.
  bool add_decimal(Piece piece) {
    part(piece);
    const std::optional<Decimal> value = Decimal::parse(parts_);
    parts_.clear();
    return value ? add(Kind::number, value->digits, value->exponent) : add(Kind::literal);
  }

  JsonReader& json_;
  std::string parts_;
  /// The objects and arrays that are open, outermost first.
  std::vector<Kind> open_;
  bool finished_ = false;
};

/// Feeds the stream to Boost.JSON a chunk at a time, and records why the text ended.
class JsonReader::Parser {
 public:
  Parser(JsonReader* json, Input& in) : in_(in), parser_(options(), json) {}

  /// Parses one more chunk, which may yield no token. Returns false if the text has ended.
  bool advance() {
    if (ended_) return false;
    constexpr std::size_t kWindow = kJsonChunk + JsonRepairs::kLookAhead;
    const std::string_view window = in_.peek(kWindow).substr(0, kWindow);
    // The parser expects an array item both before and after a run of `integer,`, so the run can
    // bypass it without disturbing its state.
    if (const std::size_t run = expects_item_ ? parser_.handler().add_integers(window) : 0) {
      in_.skip(run);
      return true;
    }
    chunk_ = window;
    if (chunk_.empty()) {
      between_items = parser_.handler().depth() == 1;
      end("the JSON is cut short at byte " + std::to_string(in_.offset()));
      return false;
    }
    // End the chunk after a comma if possible, so that the next chunk can take the fast path.
    const std::size_t comma = chunk_.rfind(',', kJsonChunk - 1);
    const std::size_t size = repairs_.apply(
        chunk_, comma == std::string::npos ? std::min(kJsonChunk, chunk_.size()) : comma + 1);
    error_code error;
    in_.skip(parser_.write_some(true, chunk_.data(), size, error));
    expects_item_ =
        chunk_[size - 1] == ',' && !repairs_.in_string() && parser_.handler().in_array();
    if (parser_.handler().finished()) {
      has_rest_ = !rest_is_blank();
      end(has_rest_ ? "text follows the end of the JSON, at byte " + std::to_string(in_.offset())
                    : "");
    } else if (error == boost::json::error::too_deep) {
      throw Error(ErrorKind::over_limit, "its JSON is nested more than 10,000 levels deep");
    } else if (error) {
      end("the JSON is damaged at byte " + std::to_string(in_.offset()) + ", before " +
          quoted_excerpt(in_.peek(20).substr(0, 20)));
    }
    return true;
  }

  /// Returns a parser for the text after the document, or null if that is not another object.
  std::unique_ptr<Parser> successor(JsonReader* json) {
    if (!has_rest_ || !trim(in_.peek(1)).starts_with('{')) return nullptr;
    return std::make_unique<Parser>(json, in_);
  }

  std::string damage;
  /// The text ended with only the outermost bracket open.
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
  JsonRepairs repairs_;
  std::string chunk_;
  /// The parser has just passed a comma in an array.
  bool expects_item_ = false;
  bool ended_ = false;
  /// Text follows the end of the document.
  bool has_rest_ = false;
};

JsonReader::JsonReader(Input& in) : parser_(std::make_unique<Parser>(this, in)) {}
JsonReader::~JsonReader() = default;

bool JsonReader::refill(std::size_t ahead) {
  tokens_.erase(tokens_.begin(), tokens_.begin() + static_cast<std::ptrdiff_t>(at_));
  passed_ += std::exchange(at_, 0);
  // Rebuild `text_` with only the strings of the tokens that remain.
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

std::string_view JsonReader::text_of(const Token& token) const {
  return {text_.data() + token.value, static_cast<std::size_t>(token.size)};
}

std::optional<Decimal> JsonReader::number_in_string() { return Decimal::parse(trim(text())); }

bool JsonReader::next_integers(std::vector<std::int64_t>& values, int power,
                               std::int64_t fallback) {
  if (!next_item()) return false;
  const std::int64_t factor = Decimal{1}.scaled(power).value();
  values.clear();
  std::size_t at = at_;
  for (std::int64_t value = 0; at < tokens_.size(); ++at) {
    const Token& token = tokens_[at];
    if (token.kind != Kind::number || token.size != 0) break;
    if (__builtin_mul_overflow(token.value, factor, &value)) break;
    values.push_back(value);
  }
  at_ = at;
  if (values.empty()) values.push_back(integer(power).value_or(fallback));
  return true;
}

std::string_view JsonReader::text() {
  if (peek() == Kind::string) return text_of(tokens_[at_++]);
  if (peek() != Kind::number) {
    skip();
    return {};
  }
  const Token& token = tokens_[at_++];
  digits_ = std::to_string(Decimal{token.value, token.size}.scaled(0).value_or(token.value));
  return digits_;
}

void JsonReader::skip() {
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

bool JsonReader::enter(Kind kind) {
  if (peek() != kind) {
    skip();
    return false;
  }
  ++at_;
  return true;
}

bool JsonReader::next_key(std::string& key) {
  if (!next_item()) return false;
  key = text_of(tokens_[at_++]);
  return true;
}

const std::string& JsonReader::damage() const { return parser_->damage; }

bool JsonReader::next_document() {
  std::unique_ptr<Parser> next = parser_->successor(this);
  if (!next) return false;
  parser_ = std::move(next);
  return true;
}

bool JsonReader::lacks_only_last_bracket() const { return parser_->between_items; }

}  // namespace emberline
