#pragma once
#include <functional>
#include <stop_token>
#include <string>

#include "daemon/mcp/profile_library.h"

namespace emberline::mcp {

/// An answer must be shorter than this, or VS Code gives the model a file's path instead.
inline constexpr std::size_t kLongestAnswer = 8000;

/// The value of `tools` in the result of `tools/list`.
Json describe_tools();
bool is_tool(const std::string& name);

/// Checks the arguments and starts the load, on the event loop. The function that it returns may
/// wait, and gives the answer. Either throws an `Error` that says what to change.
std::function<std::string(const std::stop_token&)> start_tool(ProfileLibrary& library,
                                                              const std::string& name,
                                                              const Json& arguments);

}  // namespace emberline::mcp
