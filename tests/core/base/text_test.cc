#include "core/base/text.h"

#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>

#include "protocol/codec.h"

namespace emberline {
namespace {

TEST_CASE("controls and noncharacters are escaped in text and in JSON") {
  const auto [raw, shown, in_json] = GENERATE(table<std::string, std::string, std::string>({
      {"\x1b", "\\x1b", "\\u001b"},
      {"\x7f", "\\x7f", "\\u007f"},
      {"\xc2\x80", "\\x80", "\\u0080"},
      {"\xc2\x9b", "\\x9b", "\\u009b"},
      {"\xef\xb7\x90", "\\u{fdd0}", "\\ufdd0"},
      {"\xef\xbf\xbe", "\\u{fffe}", "\\ufffe"},
      {"\xf4\x8f\xbf\xbf", "\\u{10ffff}", "\\udbff\\udfff"},
      {"\u00a0é\ufffd😀", "\u00a0é\ufffd😀", "\u00a0é\ufffd😀"},
  }));
  CHECK(printable("a" + raw + "z") == "a" + shown + "z");
  const std::string json = serialize_json("a" + raw + "z");
  CHECK(json == "\"a" + in_json + "z\"");
  CHECK(from_json<std::string>(boost::json::parse(json)) == "a" + raw + "z");
}

TEST_CASE("bytes that are not UTF-8 are not printed") {
  CHECK(printable("\x9bm \xc2! \xe2\x82") == "\ufffdm \ufffd! \ufffd\ufffd");
}

}  // namespace
}  // namespace emberline
