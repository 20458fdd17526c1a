#pragma once
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/view/analysis.h"

namespace emberline {

enum class BoxId : std::uint32_t { root = 0 };

/// One call path: all the nodes of the frame tree that it stands for, merged.
struct Box {
  RowId row{};
  BoxId parent{};
  std::uint32_t depth = 0;
  /// The `FrameFlag`s that any of its frames has, and those that all have.
  std::uint8_t any_flags = 0;
  std::uint8_t all_flags = UINT8_MAX;
  bool is_expanded = false;
  IdRange<BoxId> children;
  IdRange<std::uint32_t> members;

  std::int64_t start = 0;
  Weight total;
  /// What no child covers. In a tree of callers it is no self cost: stacks merely begin there.
  Weight uncovered;

  std::int64_t end() const { return start + total.width(); }
};

/// The merged tree that a flame graph draws, grown only where someone looks. A whole one has
/// millions of boxes, and an inverted one many times more; a screen shows a few thousand.
///
/// It runs from the root, or from a pivot, towards the callees; inverted, it runs from the leaves,
/// or from a pivot, towards the callers. A stack counts once, at its root-most pivot.
class CallTree {
 public:
  /// One of the nodes that a box stands for.
  struct Member {
    /// The node whose samples these are.
    NodeId origin;
    SlotRange slots;
    /// In a tree of callers, where the walk goes next. It moves on as boxes are expanded.
    NodeId onward;
  };

  /// `pivot` is `RowId::root` for none.
  CallTree(const Analysis& analysis, RowId pivot);

  const Box& operator[](BoxId id) const { return boxes_[id]; }
  /// Widest first, side by side after the box's uncovered part. References to boxes do not last
  /// through this. Children narrower than `narrowest` may come in any order, and may then only be
  /// looked at together: sorting a million is slow, and they are drawn as one.
  IdRange<BoxId> children(BoxId id, std::int64_t narrowest = 0);
  /// In a tree of callers, how many rows lie beyond a box, however narrow they are.
  std::uint32_t rows_beyond(BoxId id);

  bool is_inverted() const { return inverted_; }
  bool has_pivot() const { return boxes_[BoxId::root].row != RowId::root; }
  /// The cost of the box's function itself on this path.
  Weight self(BoxId id) const;

  /// Of the siblings from `first` to `last`, both included.
  std::span<const Member> members(BoxId first, BoxId last) const;
  std::span<const Member> members(BoxId id) const { return members(id, id); }
  Weight weight(const Member& member) const {
    return weights_->of_slots(member.slots.first, member.slots.last);
  }
  /// How many calls lie between a box and its members' origins.
  std::uint32_t distance(BoxId id) const;
  /// The node that a member of a box stood for in that box.
  NodeId node_in(BoxId id, const Member& member) const;

  void free_scratch();
  std::size_t bytes() const;

 private:
  void seed(RowId pivot);
  void expand(BoxId id, std::int64_t narrowest);
  Member subtree(NodeId node) const;
  IdRange<std::uint32_t> find_callees(const Box& box);
  IdRange<std::uint32_t> find_callers(const Box& box);
  void fill_buckets(const Box& box, IdRange<std::uint32_t> found);
  void absorb(Box& box, const Member& member) const;
  std::uint32_t sort_buckets(std::int64_t narrowest);
  void place_buckets(std::uint32_t first_box, std::int64_t start, std::uint32_t first_member);
  void sort_rest(BoxId parent, IdRange<BoxId> rest);

  std::shared_ptr<const Weights> weights_;
  std::shared_ptr<const Rows> rows_;
  const FrameTree& tree_;
  bool inverted_;
  std::uint64_t most_bytes_;
  Column<BoxId, Box> boxes_;
  std::vector<Member> members_;

  /// A box's last children, which are not sorted yet.
  struct Unsorted {
    std::uint32_t first = 0;
    std::int64_t widest = 0;
  };
  std::map<BoxId, Unsorted> unsorted_;
  /// Of each node, once `rows_beyond` has needed it.
  Column<NodeId, std::uint32_t> depths_;

  // Scratch space of `expand`.
  struct Rank {
    std::int64_t width = 0;
    RowId row{};
    std::uint32_t bucket = 0;
  };
  /// Of each member that was found: first its frame, then its bucket.
  std::vector<std::uint32_t> found_;
  std::vector<Member> moving_;
  std::vector<Box> buckets_;
  std::vector<Rank> ranks_;
  Column<RowId, std::uint32_t> bucket_of_;
};

/// A view's call tree, shared with later requests, and locked for as long as this object lives.
class TreeLease {
 public:
  TreeLease(const Analysis& analysis, RowId pivot);
  ~TreeLease();
  TreeLease(const TreeLease&) = delete;
  TreeLease& operator=(const TreeLease&) = delete;

  CallTree& operator*() const;
  CallTree* operator->() const { return &**this; }

 private:
  struct Shared;
  std::shared_ptr<const Shared> shared_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace emberline
