#pragma once
#include <span>

#include "core/view/draft.h"
#include "core/view/identity.h"
#include "core/view/weights.h"

// Steps that move cost within a stack. None of them drops a sample.
namespace emberline {

/// The name of the frame that stands for a stack with none of the user's code in it.
inline constexpr std::string_view kExternalCode = "[external code]";

void keep_own_code(Draft& draft, std::span<const StringId> own_files);
void collapse_callees(Draft& draft, const std::string& pattern);
void group_frames(Draft& draft, const View& view);
void collapse_recursion(Draft& draft, Recursion which);

/// From the leaf up, charges each frame whose row is under `percent` of the whole to its caller.
FrameTree fold_small_leaves(const Weights& weights, const Rows& rows, double percent);

}  // namespace emberline
