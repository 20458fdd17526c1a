#pragma once
#include "core/base/warnings.h"
#include "core/model/profile.h"

namespace emberline {

/// Applies the profile's own `drop_frames` and `keep_frames`, as pprof does: a dropped frame goes
/// with all that it calls, and their cost moves to its caller.
void drop_frames(Profile& profile, Warnings& warnings);

}  // namespace emberline
