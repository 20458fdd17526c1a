#pragma once
#include <stop_token>
#include <string>
#include <vector>

#include "core/view/draft.h"
#include "core/view/stacks.h"

// Applies `View::row_filters`.
//
// A row is what someone saw after the view's other filters and transforms, so its filter acts after
// them too. With `malloc` hidden below a collapsed `parse`, dropping the row `malloc` then leaves
// the cost of `parse` alone. But if the other fields remove the row altogether, as grouping by
// package does, the filter acts before them, and so keeps its effect.
namespace emberline {

/// A view's row filters, by when they act. Each list keeps the view's order.
struct RowSteps {
  std::vector<RowFilter> early;
  std::vector<RowFilter> late;
  /// There is a warning for each row that the profile lacks.
  std::vector<std::string> warnings;
};

/// Throws if a filter has no parts, or an address that is not hexadecimal.
void check_row_filters(const std::vector<RowFilter>& filters);

/// Sorts the filters by whether some sample of `shaped` has their row. `shaped` has had all
/// the other frame filters and transforms.
RowSteps plan_row_steps(const Draft& shaped, const std::vector<RowFilter>& filters,
                        const std::stop_token& stop);

/// Applies one of `RowSteps::early` to the result of `filter_frames`. Samples are chosen by their
/// `recorded` stacks, so a frame that a pattern hides still counts.
void apply_early(Draft& draft, const RowFilter& filter, const Stacks& recorded);
/// Applies one of `RowSteps::late`. Frames from `first_synthetic` on stand for groups, and two of
/// one group become one frame if they come together.
void apply_late(Draft& draft, const RowFilter& filter, FrameId first_synthetic);

}  // namespace emberline
