#pragma once
#include <string_view>

namespace emberline {

/// Returns the part of a function's name that pprof matches `drop_frames` and `prune_from` against:
/// the name without a leading dot and without its parameters, so `ns::f(int)` gives `ns::f`. The
/// parentheses of `(anonymous namespace)` and `operator()` do not start the parameters.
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
