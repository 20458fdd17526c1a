#pragma once
#include <string>
#include <vector>

namespace emberline {

/// Does what the command line asks, and returns the exit status: 0 for success, 1 for an input that
/// cannot be used, and 2 for bad usage. Errors are printed to standard error.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace emberline
