#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

/// Fails if a stack of this many frames is past `kMaxStackDepth`.
void check_depth(std::size_t frames);

/// Grows the prefix tree of stacks. Children hang on a move-to-front list, which beats one global
/// hash table by 2.5 times on real profiles; only nodes with many children get an index.
class StackBuilder {
 public:
  StackBuilder();
  StackBuilder(StackBuilder&&) noexcept;
  StackBuilder& operator=(StackBuilder&&) noexcept;
  ~StackBuilder();

  /// The stack `caller` with `location` on top.
  StackId push(StackId caller, LocationId location);
  /// A whole stack. What it shares with the previous one costs no look-up.
  StackId from_root(std::span<const LocationId> root_first);
  /// With `shared`, the locations lie on that many of the previous stack's outermost ones.
  StackId from_leaf(std::span<const LocationId> leaf_first, std::size_t shared = 0);

  StackId caller(StackId stack) const { return nodes_[stack].caller; }
  LocationId location(StackId stack) const { return nodes_[stack].location; }
  IdRange<StackId> all() const { return ids(nodes_); }
  std::size_t bytes() const;

  /// For readers that learn what their location numbers mean only at the end of the file.
  /// No `push` may follow. False if any stack is left with `LocationId::none`.
  bool rename_locations(const Column<LocationId, LocationId>& renamed);
  /// Puts the rows in preorder, and rewrites `references` to match. A stack that is too deep is an
  /// error.
  StackTable finish(std::span<StackId> references) &&;

 private:
  struct Node {
    LocationId location{};
    StackId next_sibling{};
    StackId first_child{};
    StackId caller{};
  };
  struct WideIndex;

  template <class Iterator>
  StackId from(Iterator outermost, std::size_t shared, std::size_t depth);
  StackId push_wide(StackId caller, LocationId location);
  StackId append(StackId caller, LocationId location, StackId next_sibling);

  Column<StackId, Node> nodes_;
  std::unique_ptr<WideIndex> wide_;
  /// The previous whole stack, from the root, in the first `last_depth_` entries.
  struct Step {
    LocationId location{};
    StackId stack{};
  };
  std::vector<Step> last_;
  std::size_t last_depth_ = 0;
};

}  // namespace emberline
