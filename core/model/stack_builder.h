#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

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
  StackId from_leaf(std::span<const LocationId> leaf_first);

  StackId caller(StackId stack) const { return nodes_[stack].caller; }
  LocationId location(StackId stack) const { return nodes_[stack].location; }
  IdRange<StackId> all() const { return ids(nodes_); }
  std::size_t bytes() const;

  /// For readers that learn what their location numbers mean only at the end of the file.
  /// No `push` may follow.
  void rename_locations(const Column<LocationId, LocationId>& renamed);
  /// Puts the rows in preorder, and rewrites `references` to match.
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
  StackId from(Iterator root, std::size_t depth);
  StackId push_wide(StackId caller, LocationId location);
  StackId append(StackId caller, LocationId location, StackId next_sibling);

  Column<StackId, Node> nodes_;
  std::unique_ptr<WideIndex> wide_;
  std::vector<LocationId> last_locations_;
  std::vector<StackId> last_stacks_;
};

}  // namespace emberline
