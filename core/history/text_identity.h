#pragma once
#include <string_view>

namespace emberline {

/// What the compiler's checksum of a source file says about a text.
enum class TextIdentity { unknown, compiled, not_compiled };

/// `checksum` is a SHA-256, or empty. The compiler saw the file's bytes, so this also tries the
/// text with a byte-order mark, in UTF-16, and with the line ends that Git gives it on another
/// system.
TextIdentity identify(std::string_view text, std::string_view checksum);

}  // namespace emberline
