#pragma once
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/view/analysis.h"

namespace emberline {

/// The name of a stand-in frame for samples with an empty stack, in formats that cannot express
/// one. Leaving those samples out would change the total.
inline constexpr std::string_view kNoStack = "(no stack)";

/// A view's distinct stacks, each with its summed weight. Stacks that look the same at the view's
/// granularity are merged.
class MergedStacks {
 public:
  explicit MergedStacks(const Analysis& analysis);

  /// The rows that occur in the stacks. `RowId::root` stands for `kNoStack`.
  const std::vector<RowId>& rows() const { return rows_; }

  /// `stack` holds indices into `rows()`: root first, or leaf first if the view is inverted.
  using Visit = std::function<void(std::span<const std::uint32_t> stack, const Weight& weight)>;
  /// Calls `visit` once for each stack that has a cost.
  void for_each(const Visit& visit) const;

 private:
  bool invert_;
  std::vector<RowId> rows_;
  /// The merged stacks. Their "locations" are indices into `rows_`, plus 1.
  StackTable stacks_;
  /// The self weight of each node of the frame tree, sorted by merged stack. A stack may repeat.
  std::vector<std::pair<StackId, Weight>> weights_;
};

}  // namespace emberline
