#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "core/reports/row.h"

namespace emberline {

/// The box of row `depth` that covers `offset`, which is in the metric's unit like `start`.
struct BoxAt {
  std::uint32_t depth = 0;
  std::int64_t offset = 0;
};

/// One box of a view's call tree: by `at`, else by `path`, else the root.
struct Selection {
  /// Roots the tree at this function, merged over all its call paths. Its callees are below it, or
  /// with `view.invert` its callers.
  std::optional<FrameKey> pivot;
  std::optional<BoxAt> at;
  /// The keys from below the root down to the box. As much of it is followed as still exists.
  std::vector<FrameKey> path;
};

}  // namespace emberline
