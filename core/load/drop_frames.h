#pragma once
#include "core/base/warnings.h"
#include "core/model/profile.h"

namespace emberline {

/// Applies the patterns that the profile itself carries, as pprof does. A frame is dropped if its
/// function's name matches `drop_frames` and not `keep_frames`. Its callees go too, and their cost
/// becomes its caller's self cost: with `malloc`, `main;malloc;sbrk` becomes `main`.
///
/// Matching frames at the root of a stack stay, so that no stack becomes empty. An invalid pattern
/// gives a warning and drops nothing.
void drop_frames(Profile& profile, Warnings& warnings);

}  // namespace emberline
