#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

/// Throws an `over_limit` error if `frames` exceeds `kMaxStackDepth`.
void check_depth(std::size_t frames);

/// Builds a `StackTable`, giving equal stacks one id. Ids are handed out in the order in which
/// stacks are first seen, and `finish` renumbers them in preorder:
///
///     call                           returns  id after finish
///     from_root({main, parse})       2        2                 (`main` alone got id 1)
///     from_root({main, print})       3        4
///     push(2, lex)                   4        3
///
/// A node's children are kept in a linked list with the most recently used first, which is 2.5
/// times as fast on real profiles as one hash table of all nodes. Only the children of a node that
/// has many, called a wide node, go into a hash table.
class StackBuilder {
 public:
  StackBuilder();
  StackBuilder(StackBuilder&&) noexcept;
  StackBuilder& operator=(StackBuilder&&) noexcept;
  ~StackBuilder();

  /// Returns the id of the stack `caller` with `location` on top, adding the stack if it is new.
  StackId push(StackId caller, LocationId location);
  /// Returns the id of a whole stack. Consecutive samples tend to be alike, so the outer locations
  /// that it shares with the previous whole stack are not looked up again.
  StackId from_root(std::span<const LocationId> root_first);
  /// Like `from_root`, with the innermost location first. If `shared` is not 0, `leaf_first` omits
  /// that many outermost locations, which are taken from the previous whole stack. That stack must
  /// be at least as deep as `shared`.
  StackId from_leaf(std::span<const LocationId> leaf_first, std::size_t shared = 0);

  StackId caller(StackId stack) const { return nodes_[stack].caller; }
  LocationId location(StackId stack) const { return nodes_[stack].location; }
  IdRange<StackId> all() const { return ids(nodes_); }
  std::size_t bytes() const;

  /// Replaces each location `l` with `renamed[l]`, for a reader that learns only at the end of its
  /// input what its location numbers mean. No stack may be added afterwards. Returns false if any
  /// location became `LocationId::none`.
  bool rename_locations(const Column<LocationId, LocationId>& renamed);
  /// Renumbers the stacks in preorder, and updates the ids in `references` to match. Throws if a
  /// stack is deeper than `kMaxStackDepth`.
  StackTable finish(std::span<StackId> references) &&;

 private:
  /// `StackId::empty` ends a list of siblings, since the root is nobody's child.
  struct Node {
    LocationId location{};
    StackId next_sibling{};
    StackId first_child{};
    StackId caller{};
  };
  /// Maps (caller, location) to a stack, for the children of wide nodes.
  struct WideIndex;

  template <class Iterator>
  StackId from_outermost(Iterator outermost, std::size_t shared, std::size_t depth);
  StackId push_wide(StackId caller, LocationId location);
  StackId append(StackId caller, LocationId location, StackId next_sibling);

  Column<StackId, Node> nodes_;
  std::unique_ptr<WideIndex> wide_;
  /// One level of a stack: its location, and the id of the stack that ends there.
  struct Step {
    LocationId location{};
    StackId stack{};
  };
  /// The first `last_depth_` elements are the previous whole stack, outermost first.
  std::vector<Step> last_;
  std::size_t last_depth_ = 0;
};

}  // namespace emberline
