#pragma once
#include <string_view>

namespace emberline {

/// Recognises a "near miss": a file that people often mistake for a profile, such as an executable
/// or an SVG flame graph. Returns an error message that says what the file is and what to do, or an
/// empty string if `head` starts no such file.
std::string_view near_miss(std::string_view head);

}  // namespace emberline
