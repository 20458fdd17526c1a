#pragma once
#include "core/model/profile.h"

namespace emberline {

/// pprof's four: no parameters or templates; templates; everything; the linker's own name.
enum class DemangleMode { simple, templates, full, none };

/// Renames the functions whose names are mangled C++ or Rust, as pprof does.
void demangle_functions(Symbols& symbols, DemangleMode mode);

}  // namespace emberline
