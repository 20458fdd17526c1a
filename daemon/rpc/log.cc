#include "daemon/rpc/log.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>

#include <fmt/chrono.h>

#include "core/base/text.h"

namespace emberline::log {
namespace {

enum class Level { debug, info, warning, error, off };

std::atomic<Level> least_level = Level::info;

void write(Level level, std::string_view level_name, const std::string& message) {
  if (level < least_level) return;
  const auto now = std::chrono::system_clock::now();
  const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
  // One call, so that the lines of two threads do not mix.
  std::fputs(fmt::format("{:%H:%M:%S}.{:03} [{}] {}\n",
                         fmt::localtime(std::chrono::system_clock::to_time_t(now)), milliseconds,
                         level_name, printable(message))
                 .c_str(),
             stderr);
}

}  // namespace

bool set_level(const std::string& level) {
  const std::map<std::string, Level> by_name{
      {"trace", Level::debug},  {"debug", Level::debug},     {"info", Level::info},
      {"warn", Level::warning}, {"warning", Level::warning}, {"err", Level::error},
      {"error", Level::error},  {"critical", Level::off},    {"off", Level::off}};
  const auto found = by_name.find(level);
  if (found != by_name.end()) least_level = found->second;
  return found != by_name.end();
}

void debug(const std::string& message) { write(Level::debug, "debug", message); }
void info(const std::string& message) { write(Level::info, "info", message); }
void warn(const std::string& message) { write(Level::warning, "warning", message); }
void error(const std::string& message) { write(Level::error, "error", message); }

}  // namespace emberline::log
