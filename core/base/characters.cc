#include "core/base/characters.h"

#include <algorithm>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

namespace emberline {

std::string escape_unsafe_in_json(std::string json) {
  namespace utf = boost::locale::utf;
  // A raw line break in JSON can only be white space between values, so it counts as plain too.
  const auto is_plain = [](unsigned char c) { return c < 0x7f; };
  if (std::ranges::all_of(json, is_plain)) return json;

  std::string escaped;
  escaped.reserve(json.size());
  for (auto at = json.cbegin(); at != json.cend();) {
    const auto start = std::find_if_not(at, json.cend(), is_plain);
    escaped.append(at, start);
    at = start;
    if (at == json.cend()) break;
    const utf::code_point code = utf::utf_traits<char>::decode(at, json.cend());
    if (code == utf::illegal || code == utf::incomplete) {
      escaped += "\uFFFD";
      at = start + 1;
    } else if (!is_unsafe_character(code)) {
      escaped.append(start, at);
    } else {
      for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(std::string(start, at)))
        escaped += fmt::format("\\u{:04x}", static_cast<unsigned>(unit));
    }
  }
  return escaped;
}

}  // namespace emberline
