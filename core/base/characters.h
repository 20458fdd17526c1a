#pragma once
#include <string>
#include <string_view>

// Keeps dangerous characters of a profile's strings out of text that Emberline writes.
namespace emberline {

/// Whether the character must never be written as it is. The controls (U+0000 to U+001F and U+007F
/// to U+009F) can command a terminal. Unicode's 66 noncharacters, such as U+FFFE, are not for
/// interchange, and XML parsers refuse some of them.
constexpr bool is_unsafe_character(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0xfdd0 && code <= 0xfdef) ||
         (code & 0xfffe) == 0xfffe;
}

/// Rewrites serialized JSON so that its unsafe characters are escapes such as `\u009b`. The values
/// that a parser reads stay the same. JSON serializers escape only U+0000 to U+001F.
std::string escape_unsafe_in_json(std::string json);

}  // namespace emberline
