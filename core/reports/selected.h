#pragma once
#include <memory>
#include <optional>

#include "core/reports/selection.h"
#include "core/view/call_tree.h"

// Resolves a client's `Selection` to the engine's boxes and weights.
namespace emberline {

/// Returns the row with this key, or `RowId::root` if the key is absent or 0. Throws if the view
/// has no such row.
RowId find_pivot(const Analysis& analysis, const std::optional<FrameKey>& key);

/// Returns what a `RowFilter` needs to act on the row with this key. Throws if there is none.
ExactRow exact_row(const Analysis& analysis, FrameKey key);

/// The box that a selection names. Its call tree stays locked for as long as this object lives, so
/// a thread must not hold two for the same tree.
struct Selected {
  /// Throws if the pivot does not exist, or if no box lies at `selection.at`.
  Selected(const Analysis& analysis, const Selection& selection);

  TreeLease tree;
  BoxId box = BoxId::root;
};

/// Whether a selection is the root of all stacks.
bool selects_everything(const Selection& selection);

/// Returns the weights of only those samples that pass through the selected box. They are cached.
std::shared_ptr<const Weights> selected_weights(const Analysis& analysis,
                                                const Selection& selection);
/// Encodes a selection, and the direction of its tree, as part of a cache key.
std::string selection_key(const Analysis& analysis, const Selection& selection);

}  // namespace emberline
