#pragma once
#include <span>

#include "core/view/draft.h"
#include "core/view/identity.h"
#include "core/view/weights.h"

// Transforms move cost within a stack. None of them drops a sample, so the total stays the same.
namespace emberline {

/// The name of the frame that stands for a stack with none of the user's code in it.
inline constexpr std::string_view kExternalCode = "[external code]";

/// Removes the frames that are not in `own_files`, and charges their cost to the nearest remaining
/// caller. A stack that loses all its frames becomes `kExternalCode`. Idle time is charged to
/// neither: the samples marked in `idle_samples`, which may be empty, end in a frame `kIdle`.
void keep_own_code(Draft& draft, std::span<const StringId> own_files,
                   const std::vector<bool>& idle_samples);
/// Ends each stack at its outermost frame that matches `pattern`, which takes its callees' cost as
/// self cost.
void collapse_callees(Draft& draft, const std::string& pattern);
/// Replaces each run of frames of one group (see `View::groups` and `View::group_by`) with a single
/// frame: `[NAME]`, or the run's first frame under `View::keep_entry`.
void group_frames(Draft& draft, const View& view);

/// Removes frames from the leaf end of each stack for as long as their row's total is under
/// `percent` of the view's cost. The outermost frame always stays, and so does a light frame that
/// calls a heavy one.
FrameTree fold_small_leaves(const Weights& weights, const Rows& rows, double percent);

}  // namespace emberline
