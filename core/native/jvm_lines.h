#pragma once
#include <stop_token>

#include "core/base/warnings.h"
#include "core/model/profile.h"
#include "core/native/options.h"

namespace emberline::native {

/// Corrects the files and lines of JVM methods from their class files. A JVM profile records no
/// file names, so its readers guess `package/Class.java`, and its lines are those of the class.
/// This replaces the guess with the class's source file, and turns a line of a Kotlin inline
/// function into two frames: the call, and the line that ran.
///
/// Classes are looked for in the folders and jars of the option `binaries` and, if the profile
/// shows Kotlin, in the workspace. A class file that lacks one of the recorded lines is from
/// another build, and is not used. Only a requested `stop` throws.
void correct_jvm_lines(Symbols& symbols, const BinarySearch& search, Warnings& warnings,
                       const std::stop_token& stop);

}  // namespace emberline::native
