#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/symbols/demangle.h"

// The demanglers behind `demangle_functions`.
//
// A mangled name can refer back to its own parts, so 300 bytes can expand to gigabytes. Before
// printing such a name, each demangler estimates the work, roughly in bytes of output, and
// subtracts it from `budget`. It returns nothing if the budget runs out or the name is not in its
// scheme.
namespace emberline {

/// Demangles a C++ name of the Itanium ABI (`_Z…`), which GCC and Clang use.
std::optional<std::string> demangle_itanium(std::string_view name, DemangleMode mode,
                                            std::size_t& budget);

/// Demangles Rust's v0 (`_R…`) and legacy (`_ZN…`) names. A legacy name is also a valid Itanium
/// name, so this must be tried before `demangle_itanium`.
std::optional<std::string> demangle_rust(std::string_view name, DemangleMode mode,
                                         std::size_t& budget);

/// Finishes a legacy Rust name that a C++ demangler has taken for its own. Such a name keeps its
/// escapes and its hash: `_$LT$a..B$GT$::f::h0123456789abcdef` is `<a::B>::f`. Returns nothing if
/// `name` has neither. The result is never longer than `name`, so this needs no budget.
std::optional<std::string> finish_legacy_rust(std::string_view name);

/// Subtracts `cost` from `budget`. If the budget is too small, it is set to 0 and the result is
/// false.
inline bool spend(std::size_t& budget, std::size_t cost) {
  const bool covered = cost <= budget;
  budget = covered ? budget - cost : 0;
  return covered;
}

}  // namespace emberline
