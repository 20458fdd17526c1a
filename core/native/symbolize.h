#pragma once
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/warnings.h"
#include "core/model/profile.h"
#include "core/native/options.h"

namespace emberline::native {

/// Looks up function names, lines and inlined frames in the binaries, for the locations that have
/// an address but no source file. The names that it adds are mangled; see `demangle_functions`.
/// Also applies `correct_jvm_lines`.
///
/// A missing binary or a failing tool becomes a warning, and only a requested `stop` throws.
/// Returns the recorded paths of the binaries for lack of which some frames still have no name.
std::vector<std::string> symbolize(Profile& profile, const BinarySearch& search, Warnings& warnings,
                                   const std::stop_token& stop);

}  // namespace emberline::native
