#include "core/view/recursion.h"

#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/view/identity.h"

namespace emberline {
namespace {

/// Follows a tree's nodes in preorder, and keeps the collapsed stack of the latest one.
class CollapsedStack {
 public:
  CollapsedStack(const Draft& draft, const Rows& functions, Recursion which)
      : draft_(draft), functions_(functions), which_(which), position_(functions.size()) {}

  /// Moves on to `node`, whose `parent` is the latest node or an ancestor of that. Returns the
  /// node's parent in the collapsed stack.
  [[gnu::always_inline]] NodeId enter(NodeId node, NodeId parent) {
    for (; path_.back().node != parent; path_.pop_back()) {
      stack_[path_.back().length] = path_.back().old_entry;
      position_[path_.back().function] = path_.back().old_position;
    }
    const FrameId frame = draft_.frame[node];
    const RowId function = functions_.of(frame);
    const std::uint32_t length = path_.back().length;
    const std::uint32_t earlier = position_[function];
    const bool recurs = earlier != 0 && earlier <= length && stack_[earlier].function == function &&
                        (which_ == Recursion::all || earlier == length) &&
                        // Frames without symbols are not known to be one function.
                        draft_.symbols->frames[frame].function != FunctionId::unknown;
    const std::uint32_t at = recurs ? earlier : length + 1;
    if (at == stack_.size()) stack_.emplace_back();
    path_.push_back({node, function, at, std::exchange(stack_[at], {node, function}),
                     std::exchange(position_[function], at)});
    return stack_[at - 1].node;
  }

 private:
  struct Entry {
    NodeId node{};
    RowId function{};
  };
  /// One node on the path from the root to the latest node, before collapsing.
  struct Step {
    NodeId node{};
    RowId function{};
    /// The length of the collapsed stack that ends in `node`.
    std::uint32_t length = 0;
    /// The values of `stack_` and `position_` that the node overwrote. They are restored when its
    /// subtree is done.
    Entry old_entry;
    std::uint32_t old_position = 0;
  };

  const Draft& draft_;
  const Rows& functions_;
  Recursion which_;
  std::vector<Step> path_{Step{}};
  std::vector<Entry> stack_{Entry{}};
  /// Each function's index in `stack_`, unless a later call has cut the stack below that.
  Column<RowId, std::uint32_t> position_;
};

}  // namespace

void collapse_recursion(Draft& draft, Recursion which) {
  // A call to a function that is already on the stack replaces that frame and all its callees. So a
  // node keeps its frame and only gets a new parent.
  const Rows functions(draft.symbols, Granularity::filefunctions, false);
  const auto collapse = [&](CollapsedStack stack, IdRange<NodeId> nodes) {
    for (const NodeId node : nodes) draft.parent[node] = stack.enter(node, draft.parent[node]);
  };
  const auto size = static_cast<std::uint32_t>(draft.parent.size());
  const std::uint32_t middle = (size + 1) / 2;

  // The second half starts from the stack in which the first will end.
  std::vector<NodeId> ancestors;
  for (NodeId up{middle - 1}; up != NodeId::root; up = draft.parent[up]) ancestors.push_back(up);
  CollapsedStack halfway(draft, functions, which);
  for (; !ancestors.empty(); ancestors.pop_back())
    halfway.enter(ancestors.back(), draft.parent[ancestors.back()]);

  in_parallel(
      size, [&] { collapse({draft, functions, which}, {1, middle}); },
      [&] { collapse(halfway, {middle, size}); });
  draft.restore_preorder();
}

}  // namespace emberline
