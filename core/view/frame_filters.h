#pragma once
#include "core/view/draft.h"
#include "core/view/stacks.h"

namespace emberline {

/// Spells out each stack's frames as `nativeFrames`, `hide`, `show`, `showFrom`, `pruneFrom` and
/// `noInlines` leave them, in that order.
Draft filter_frames(const Stacks& stacks, const View& view, std::uint64_t memory_limit);

}  // namespace emberline
