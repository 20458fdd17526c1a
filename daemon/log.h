#pragma once
#include <string>

// To standard error only: standard output carries the protocol.
namespace emberline::log {

/// `debug`, `info`, `warn`, `error` or `off`. False if it is none of those.
bool set_level(const std::string& level);

void debug(const std::string& message);
void info(const std::string& message);
void warn(const std::string& message);
void error(const std::string& message);

}  // namespace emberline::log
