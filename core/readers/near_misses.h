#pragma once
#include <string_view>

namespace emberline {

/// If `head` starts a kind of file that people take for a profile, what it is and the way out, as
/// an error's text. Otherwise empty.
std::string_view near_miss(std::string_view head);

}  // namespace emberline
