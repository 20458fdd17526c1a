#include <iterator>
#include <optional>

#include <boost/locale/utf.hpp>

#include "core/io/binary.h"
#include "core/io/unwrap.h"

namespace emberline {
namespace {

using namespace std::string_view_literals;

/// Converts UTF-16 (if `Unit` is char16_t) or UTF-32 (char32_t) to UTF-8. An invalid code unit
/// becomes U+FFFD.
template <class Unit>
class WideTextStream : public ByteStream {
 public:
  WideTextStream(std::unique_ptr<Input> text, std::endian order)
      : in_(std::move(text)), order_(order) {}

  std::size_t read(std::span<char> into) override {
    while (at_ == decoded_.size()) {
      if (!decode_some()) return 0;
    }
    const std::size_t count = decoded_.copy(into.data(), into.size(), at_);
    at_ += count;
    return count;
  }

  std::string damage() const override {
    const std::string inner = in_->damage();
    return inner.empty() && ends_in_character_ ? "the text is cut short within a character" : inner;
  }

 private:
  /// Replaces `decoded_` with the next piece of text. Returns false at the end of the stream.
  bool decode_some() {
    const std::string_view bytes = in_->peek(2 * sizeof(Unit));
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
    for (std::size_t i = 0; i < units.size(); ++i) {
      units[i] = load_number<Unit>(bytes.data() + i * sizeof(Unit), order_);
    }
    // Leave the first half of a surrogate pair in the stream until its second half has been read.
    if (sizeof(Unit) == 2 && !units.empty() && (units.back() & ~0x3ffU) == 0xd800) units.pop_back();
    in_->skip(units.size() * sizeof(Unit));
    ends_in_character_ = units.empty() && !bytes.empty();
    decoded_.clear();
    for (auto at = units.cbegin(); at != units.cend();) {
      namespace utf = boost::locale::utf;
      const auto start = at;
      utf::code_point code = utf::utf_traits<Unit>::decode(at, units.cend());
      if (code == utf::illegal || code == utf::incomplete) {
        // The unit after a lone surrogate is a character of its own, and may end the line.
        code = 0xfffd;
        at = start + 1;
      }
      utf::utf_traits<char>::encode(code, std::back_inserter(decoded_));
    }
    at_ = 0;
    return !units.empty();
  }

  std::unique_ptr<Input> in_;
  std::endian order_;
  std::string decoded_;
  std::size_t at_ = 0;
  bool ends_in_character_ = false;
};

struct Encoding {
  std::string_view mark;
  std::size_t width;
  std::endian order;
};

std::optional<Encoding> encoding_of(std::string_view head) {
  // UTF-32 comes before UTF-16, because its little-endian mark starts with that of UTF-16.
  for (const Encoding& encoding : {Encoding{"\xef\xbb\xbf"sv, 1, std::endian::little},
                                   Encoding{"\xff\xfe\0\0"sv, 4, std::endian::little},
                                   Encoding{"\0\0\xfe\xff"sv, 4, std::endian::big},
                                   Encoding{"\xff\xfe"sv, 2, std::endian::little},
                                   Encoding{"\xfe\xff"sv, 2, std::endian::big}}) {
    if (head.starts_with(encoding.mark)) return encoding;
  }
  return std::nullopt;
}

}  // namespace

bool has_byte_order_mark(std::string_view head) { return encoding_of(head).has_value(); }

StreamPtr decode_text(std::unique_ptr<Input> text) {
  const Encoding encoding = encoding_of(text->peek(4)).value();
  text->skip(encoding.mark.size());
  if (encoding.width == 1) return text;
  if (encoding.width == 2) {
    return std::make_unique<WideTextStream<char16_t>>(std::move(text), encoding.order);
  }
  return std::make_unique<WideTextStream<char32_t>>(std::move(text), encoding.order);
}

std::unique_ptr<Input> open_text(StreamPtr stream, const std::stop_token& stop) {
  auto text = std::make_unique<Input>(std::move(stream), stop);
  if (!has_byte_order_mark(text->peek(4))) return text;
  return std::make_unique<Input>(decode_text(std::move(text)), stop);
}

}  // namespace emberline
