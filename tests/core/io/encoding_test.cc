#include <catch2/catch.hpp>

#include "core/io/unwrap.h"

namespace emberline {
namespace {

TEST_CASE("UTF-16 that is cut or has lone surrogates loses nothing without a sign") {
  const auto [units, extra_byte, text, is_cut] =
      GENERATE(table<std::u16string, bool, std::string, bool>({
          {u"a\xd83d\xde00", false, "a😀", false},
          {u"a\xd83d", false, "a", true},
          {u"a\xd83d", true, "a", true},
          {u"a", true, "a", true},
          {u"a\xd83d\nb", false, "a\ufffd\nb", false},
          {u"\xde00\xd83d\xd83d\xde00", false, "\ufffd\ufffd😀", false},
      }));
  std::string bytes = "\xff\xfe";
  for (const char16_t unit : units)
    bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  const auto in = open_text(open_bytes(bytes + (extra_byte ? "x" : "")), {});
  CHECK(in->peek(SIZE_MAX) == text);
  CHECK(in->damage() == (is_cut ? "the text is cut short within a character" : ""));
}

}  // namespace
}  // namespace emberline
