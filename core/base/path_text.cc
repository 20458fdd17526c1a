#include "core/base/path_text.h"

#include <vector>

#include "core/base/text.h"

namespace emberline {

std::string without_dots(std::string_view path) {
  const bool is_absolute = path.starts_with('/');
  std::vector<std::string> kept;
  for (const std::string_view part : split(path, '/')) {
    if (part.empty() || part == ".") continue;
    if (part == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (part != ".." || !is_absolute) {
      kept.emplace_back(part);
    }
  }
  return is_absolute ? "/" + join(kept, "/") : kept.empty() ? "." : join(kept, "/");
}

}  // namespace emberline
