#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/symbols/demangle.h"

// A mangled name refers back to its own parts, so 300 bytes can stand for gigabytes. Each function
// here first measures the expansion, takes that from `budget`, and gives nothing if it runs out or
// the name is not of its kind.
namespace emberline {

std::optional<std::string> demangle_itanium(std::string_view name, DemangleMode mode,
                                            std::size_t& budget);

/// Both the legacy scheme, which must be tried before Itanium's, and v0.
std::optional<std::string> demangle_rust(std::string_view name, DemangleMode mode,
                                         std::size_t& budget);

/// False, with nothing left, if `budget` does not cover `cost`.
inline bool spend(std::size_t& budget, std::size_t cost) {
  const bool covered = cost <= budget;
  budget = covered ? budget - cost : 0;
  return covered;
}

}  // namespace emberline
