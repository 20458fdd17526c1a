#include "core/base/characters.h"

#include <algorithm>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

namespace emberline {

std::string escape_unsafe_in_json(std::string json) {
  namespace utf = boost::locale::utf;
  // Most JSON is plain ASCII, which this loop without branches detects quickly.
  unsigned char largest = 0;
  for (const char c : json) largest = std::max(largest, static_cast<unsigned char>(c));
  if (largest < 0x7f) return json;

  std::string escaped;
  escaped.reserve(json.size());
  for (auto at = json.cbegin(); at != json.cend();) {
    const auto start = at;
    const utf::code_point code = utf::utf_traits<char>::decode(at, json.cend());
    if (code == utf::illegal || code == utf::incomplete) {
      escaped += "\uFFFD";
      at = start + 1;
    } else if (code < 0x20 || !is_unsafe_character(code)) {
      // A raw line break in JSON can only be white space between values.
      escaped.append(start, at);
    } else {
      for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(std::string(start, at)))
        escaped += fmt::format("\\u{:04x}", static_cast<unsigned>(unit));
    }
  }
  return escaped;
}

}  // namespace emberline
