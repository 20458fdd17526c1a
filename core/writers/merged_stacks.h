#pragma once
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/view/analysis.h"

namespace emberline {

/// For samples without frames, in formats that have no empty stack. They count towards the total.
inline constexpr std::string_view kNoStack = "(no stack)";

/// A view's distinct stacks at its granularity.
class MergedStacks {
 public:
  explicit MergedStacks(const Analysis& analysis);

  /// The rows that the stacks hold. `RowId::root` stands for `kNoStack`.
  const std::vector<RowId>& rows() const { return rows_; }

  /// Visits each stack that weighs something, as indices into `rows`: root first, or leaf first if
  /// the view is inverted.
  using Visit = std::function<void(std::span<const std::uint32_t> stack, const Weight& weight)>;
  void for_each(const Visit& visit) const;

 private:
  bool invert_;
  std::vector<RowId> rows_;
  /// Its locations are indices into `rows_`, plus 1.
  StackTable stacks_;
  /// Sorted by stack.
  std::vector<std::pair<StackId, Weight>> weights_;
};

}  // namespace emberline
