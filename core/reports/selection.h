#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "core/reports/row.h"

namespace emberline {

/// Names a box by position: the one at level `depth` that covers `offset`. The offset has the same
/// unit as `Boxes::start`.
struct BoxAt {
  std::uint32_t depth = 0;
  std::int64_t offset = 0;
};

/// Names one box of a view's call tree: by `at` if that is set, and otherwise by `path`. An empty
/// selection names the root.
struct Selection {
  /// Makes this row the root of the tree, merged over all its call paths. Below it are its callees,
  /// or its callers if the view is inverted.
  std::optional<FrameKey> pivot;
  std::optional<BoxAt> at;
  /// The keys of the boxes from the root's child down to the box. If the end of the path does not
  /// exist in this view, the deepest box that does is selected.
  std::vector<FrameKey> path;
};

}  // namespace emberline
