#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// String helpers that do not depend on the locale. A returned view points into the argument.
namespace emberline {

inline constexpr auto npos = std::string_view::npos;

bool is_utf8(std::string_view bytes);
/// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string repair_utf8(std::string_view bytes);

/// Removes ASCII white space from both ends.
std::string_view trim(std::string_view text);
/// Returns the pieces between separators, including empty pieces, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
/// Changes only ASCII letters.
std::string to_lower(std::string_view text);
/// Returns what follows the last `/` or `\`, or all of `path` if it has neither.
std::string_view base_name(std::string_view path);
/// Formats a number as in `0x1f`.
std::string hex(std::uint64_t value);
/// Prepares untrusted text for a message: cuts it to 80 bytes, makes it valid UTF-8 and
/// `printable`, and puts it in double quotes.
std::string quoted_excerpt(std::string_view text);
/// Writes control characters as `\xNN`, so that a profile's text cannot send commands to a
/// terminal.
std::string printable(std::string_view text);

}  // namespace emberline
