#pragma once
#include <string>
#include <string_view>

namespace emberline {

/// Resolves the `.`, `..` and doubled slashes of a recorded path: `a/./b/../c/` gives `a/c`. Unlike
/// `std::filesystem`, it gives the same result on every system, so that a profile has the same
/// rows.
std::string without_dots(std::string_view path);

}  // namespace emberline
