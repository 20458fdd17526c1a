#pragma once
#include <string>

namespace emberline {

/// What `emberline --help` prints.
std::string help_text();

}  // namespace emberline
