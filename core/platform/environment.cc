#include "core/platform/environment.h"

#include <algorithm>

#include "core/platform/system.h"

namespace emberline::platform {

std::vector<std::string> split_path_list(std::string_view list) {
  std::vector<std::string> items;
  while (!list.empty()) {
    std::string item(list.substr(0, list.find(kIsWindows ? ';' : ':')));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    // No file name on Windows has a quote, but installers put them around folders with spaces.
    if (kIsWindows) std::erase(item, '"');
    if (!item.empty()) items.push_back(std::move(item));
  }
  return items;
}

std::filesystem::path home_folder() { return variable(kIsWindows ? "USERPROFILE" : "HOME"); }

std::filesystem::path cache_folder() {
  // The XDG specification says to ignore a relative path.
  std::filesystem::path chosen = variable("XDG_CACHE_HOME");
  if (chosen.is_absolute()) return chosen;
  if (kIsWindows) return variable("LOCALAPPDATA");
  const std::filesystem::path home = home_folder();
  if (home.empty()) return {};
  return home / (kSystem == System::macos ? "Library/Caches" : ".cache");
}

}  // namespace emberline::platform
