#pragma once
#include "core/view/draft.h"
#include "core/view/stacks.h"

namespace emberline {

/// Expands the stacks into a draft with one node for each frame. It applies `native_frames`,
/// `hide`, `show`, `show_from`, `prune_from` and `no_inlines`, in that order. Throws if a pattern
/// is invalid, or if the tree would exceed `memory_limit` bytes.
Draft filter_frames(const Stacks& stacks, const View& view, std::uint64_t memory_limit);

}  // namespace emberline
