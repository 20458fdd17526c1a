#pragma once
#include <memory>
#include <optional>

#include "core/reports/selection.h"
#include "core/view/call_tree.h"

// From a `Selection` to the engine's boxes and weights.
namespace emberline {

/// `RowId::root` for no key. A key that the view does not have is an error for the field `pivot`.
RowId find_pivot(const Analysis& analysis, const std::optional<FrameKey>& key);

/// The box that a selection names, in a tree that is locked for as long as this object lives.
struct Selected {
  Selected(const Analysis& analysis, const Selection& selection);

  TreeLease tree;
  BoxId box = BoxId::root;
};

/// Whether a selection is the root of all stacks.
bool selects_everything(const Selection& selection);

/// The weights of only those samples that pass through the selected box.
std::shared_ptr<const Weights> selected_weights(const Analysis& analysis,
                                                const Selection& selection);
/// For a cache's key.
std::string selection_key(const Analysis& analysis, const Selection& selection);

}  // namespace emberline
