#pragma once
#include "core/view/draft.h"
#include "core/view/view.h"

namespace emberline {

/// With `direct`, `f;f;g` becomes `f;g`. With `all`, `f;g;f;h` also becomes `f;h`. The innermost
/// call's frame is the one that stays, so self cost keeps its line.
void collapse_recursion(Draft& draft, Recursion which);

}  // namespace emberline
