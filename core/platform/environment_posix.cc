#include <algorithm>
#include <cstdlib>

#include "core/platform/environment.h"

namespace emberline::platform {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> split_path_list(std::string_view list) {
  std::vector<std::string> items;
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(':'));
    if (!item.empty()) items.emplace_back(item);
    list.remove_prefix(std::min(item.size() + 1, list.size()));
  }
  return items;
}

std::filesystem::path home_folder() { return variable("HOME"); }

std::filesystem::path cache_folder() {
  // The XDG specification says to ignore a relative path.
  std::filesystem::path chosen = variable("XDG_CACHE_HOME");
  if (chosen.is_absolute()) return chosen;
  const std::filesystem::path home = home_folder();
  return home.empty() ? home : home / ".cache";
}

}  // namespace emberline::platform
