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

/// One call path, and one box of the flame graph. It merges all the nodes of the frame tree whose
/// stacks have the same rows.
struct Box {
  RowId row{};
  BoxId parent{};
  std::uint32_t depth = 0;
  /// The `FrameFlag`s that any of the box's frames has, and those that all of them have.
  std::uint8_t any_flags = 0;
  std::uint8_t all_flags = UINT8_MAX;
  /// Whether `children` has been computed.
  bool is_expanded = false;
  IdRange<BoxId> children;
  /// Indices of the box's `CallTree::Member`s.
  IdRange<std::uint32_t> members;

  /// The distance from the root box's left edge, in the metric's unit.
  std::int64_t start = 0;
  Weight total;
  /// The part of `total` that no child covers. In a tree of callees this is the self cost. In a
  /// tree of callers it is the cost of the stacks that have no further caller.
  Weight uncovered;

  std::int64_t end() const { return start + total.width(); }
};

/// The merged tree that a flame graph draws. A box's children are computed only when they are first
/// asked for: the whole tree has millions of boxes, and an inverted one many times more, while a
/// screen shows a few thousand.
///
/// A tree of callees runs from the root towards the leaves. A tree of callers, which an inverted
/// view has, runs from the leaves towards the root. Either can instead start at a pivot, which is
/// one row merged over all its call paths. A stack that holds the pivot several times counts once,
/// at the outermost.
///
/// It is not thread-safe. Use it through a `TreeLease`.
class CallTree {
 public:
  /// A part of a box: a range of samples, and the node of the frame tree that they came from.
  struct Member {
    /// In a tree of callees, the node that was merged into the box. In a tree of callers, the leaf
    /// or pivot node where the walk towards the root began.
    NodeId origin;
    SlotRange slots;
    /// In a tree of callers, the next node of that walk. It advances as boxes are expanded.
    NodeId onward;
  };

  /// Pass `RowId::root` for a tree without a pivot.
  CallTree(const Analysis& analysis, RowId pivot);

  const Box& operator[](BoxId id) const { return boxes_[id]; }
  /// Returns a box's children, widest first. They lie side by side after the box's uncovered part.
  /// The call invalidates references to boxes and members, and throws if the tree grows too large.
  ///
  /// Children narrower than `narrowest` come last but may be unsorted, because sorting a million is
  /// slow and they are drawn as one box. Treat them only as a group: a later call may reorder them.
  IdRange<BoxId> children(BoxId id, std::int64_t narrowest = 0);
  /// In a tree of callers, returns the number of levels below a box without expanding it.
  std::uint32_t rows_beyond(BoxId id);

  bool is_inverted() const { return inverted_; }
  bool has_pivot() const { return boxes_[BoxId::root].row != RowId::root; }
  /// Returns the self cost of the box's row on this path. In a tree of callers, only the boxes of
  /// the leaves or the pivot have any.
  Weight self(BoxId id) const;

  /// Returns the members of the siblings from `first` to `last` inclusive.
  std::span<const Member> members(BoxId first, BoxId last) const;
  std::span<const Member> members(BoxId id) const { return members(id, id); }
  Weight weight(const Member& member) const {
    return weights_->of_slots(member.slots.first, member.slots.last);
  }
  /// Returns how many calls lie between a box and its members' origins. It is 0 in a tree of
  /// callees.
  std::uint32_t distance(BoxId id) const;
  /// Returns the node of the frame tree that `member` contributes to the box `id`.
  NodeId node_in(BoxId id, const Member& member) const;

  /// Releases the temporary memory of expansions, so that the cache does not keep it.
  void free_scratch();
  std::size_t bytes() const;

 private:
  void seed(RowId pivot);
  void expand(BoxId id, std::int64_t narrowest);
  Member subtree(NodeId node) const;
  IdRange<std::uint32_t> find_callees(const Box& box);
  IdRange<std::uint32_t> find_callers(const Box& box);
  void fill_buckets(const Box& box, IdRange<std::uint32_t> found);
  void weigh_callers(const Box& box, std::span<const Member> members);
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

  /// The narrow children of a box that are not sorted yet: the first one's id, and the largest
  /// width.
  struct Unsorted {
    std::uint32_t first = 0;
    std::int64_t widest = 0;
  };
  std::map<BoxId, Unsorted> unsorted_;
  /// The depth of each node. It is filled when `rows_beyond` is first called.
  Column<NodeId, std::uint32_t> depths_;

  // Scratch space for `expand`. A bucket is a child box under construction: it collects the members
  // that have the same row.
  struct Rank {
    std::int64_t width = 0;
    RowId row{};
    std::uint32_t bucket = 0;
  };
  /// One element for each member that was found. It holds the member's frame until `fill_buckets`
  /// replaces that with the index of its bucket.
  std::vector<std::uint32_t> found_;
  std::vector<Member> moving_;
  std::vector<Box> buckets_;
  std::vector<Rank> ranks_;
  Column<RowId, std::uint32_t> bucket_of_;
};

/// Exclusive access to a view's cached call tree, so that later requests reuse the boxes that
/// earlier ones expanded. The constructor blocks while another lease holds the same tree.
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
