#pragma once
#include <string>

// The daemon's log. It goes to standard error, because standard output carries the protocol.
// These functions may be called on any thread.
namespace emberline::log {

/// Sets the least severe level that is written: `debug`, `info`, `warn`, `error` or `off`.
/// Returns false for any other word.
bool set_level(const std::string& level);

void debug(const std::string& message);
void info(const std::string& message);
void warn(const std::string& message);
void error(const std::string& message);

}  // namespace emberline::log
