#pragma once
#include "core/model/profile.h"

namespace emberline {

/// How much of a name to show. These are the modes of pprof's `-symbolize=demangle=`.
enum class DemangleMode {
  simple,     ///< `ns::f`
  templates,  ///< `ns::f<int>`
  full,       ///< `void ns::f<int>(int)`
  none,       ///< The linker's own name.
};

/// Sets `Function::name` to the demangled form of each C++ or Rust name, and keeps the mangled name
/// in `system_name`. A name that is malformed or would expand too far stays mangled. As in pprof,
/// `simple` keeps a name that the profiler has already made different from the system name, while
/// the other modes start again from the system name. A Rust name that the profiler demangled as if
/// it were C++ loses its escapes and its hash.
void demangle_functions(Symbols& symbols, DemangleMode mode);

}  // namespace emberline
