#pragma once
#include <string_view>

namespace emberline {

/// What pprof's `drop_frames` and `prune_from` match: the name without a leading dot, up to its
/// first `(` that is not part of `(anonymous namespace)` or `operator()`.
inline std::string_view bare_name(std::string_view name) {
  if (name.starts_with('.')) name.remove_prefix(1);
  for (auto at = name.find('('); at != std::string_view::npos; at = name.find('(', at + 1)) {
    const bool reserved = name.substr(at).starts_with("(anonymous namespace)") ||
                          name.substr(0, at + 2).ends_with("operator()");
    if (!reserved) return name.substr(0, at);
  }
  return name;
}

}  // namespace emberline
