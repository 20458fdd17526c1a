#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

inline constexpr auto npos = std::string_view::npos;

bool is_utf8(std::string_view bytes);
/// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string repair_utf8(std::string_view bytes);

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);
/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
std::string to_lower(std::string_view text);
/// What follows the last `/` or `\`.
std::string_view base_name(std::string_view path);
/// `0x` and lower-case digits.
std::string hex(std::uint64_t value);
/// For a message: in double quotes, control characters escaped, and cut if it is long.
std::string quoted_excerpt(std::string_view text);
/// With control characters as `\xNN`, so that text from a profile cannot drive a terminal.
std::string printable(std::string_view text);

}  // namespace emberline
