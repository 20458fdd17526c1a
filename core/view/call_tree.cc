#include "core/view/call_tree.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/growth.h"
#include "core/base/limits.h"
#include "core/view/costs.h"

namespace emberline {
namespace {

constexpr std::uint32_t kNoBucket = UINT32_MAX;
/// Up to this many children are all sorted at once, even those too narrow to be seen.
constexpr std::size_t kQuickToSort = 1024;

void add_flags(Box& box, std::uint8_t flags) {
  box.any_flags |= flags;
  box.all_flags &= flags;
}

}  // namespace

CallTree::CallTree(const Analysis& analysis, RowId pivot)
    : weights_(analysis.shared_weights()),
      rows_(analysis.shared_rows()),
      tree_(weights_->tree()),
      inverted_(analysis.view().invert),
      most_bytes_(analysis.profile().memory_limit / 4),
      boxes_{Box{.row = pivot}},
      bucket_of_(rows_->size(), kNoBucket) {
  // The leaves' first expansion holds each member twice, and its bucket.
  if (inverted_ && pivot == RowId::root)
    analysis.make_room(tree_.slot_node.size() * (2 * sizeof(Member) + sizeof(std::uint32_t)));
  seed(pivot);
  Box& root = boxes_[BoxId::root];
  root.members.last = static_cast<std::uint32_t>(members_.size());
  for (const Member& member : members_) absorb(root, member);
  if (pivot != RowId::root) {
    for (const Member& member : members_) add_flags(root, tree_.flags[tree_.frame[member.origin]]);
    return;
  }
  root.uncovered = weights_->self(NodeId::root);
  root.any_flags = root.all_flags = 0;
}

[[gnu::always_inline]] inline CallTree::Member CallTree::subtree(NodeId node) const {
  return {node, {tree_.first_slot[node], tree_.first_slot[tree_.end[node]]}, tree_.parent[node]};
}

/// Adds the root box's members: the outermost nodes of the pivot, or every node where a sample
/// ends, or just the root of the frame tree.
void CallTree::seed(RowId pivot) {
  if (pivot != RowId::root) {
    NodeId inside_until{};
    for_each_weighed_node(*weights_, [&](NodeId node, const Weight& /*total*/) {
      if (node < inside_until || rows_->of(tree_.frame[node]) != pivot) return;
      members_.push_back(subtree(node));
      inside_until = tree_.end[node];
    });
  } else if (inverted_) {
    members_.reserve(tree_.slot_node.size());
    for (std::uint32_t slot = 0; slot < tree_.slot_node.size(); ++slot) {
      const Member leaf{tree_.slot_node[slot], {slot, slot + 1}, tree_.slot_node[slot]};
      if (!weight(leaf).is_zero()) members_.push_back(leaf);
    }
  } else {
    members_.push_back(subtree(NodeId::root));
  }
}

/// Adds a member's weight to a box.
[[gnu::always_inline]] inline void CallTree::absorb(Box& box, const Member& member) const {
  const Weight total = weight(member);
  box.total += total;
  if (!inverted_) {
    box.uncovered += weights_->self(member.origin);
  } else if (member.onward == NodeId::root) {
    box.uncovered += total;
  }
}

/// Appends a member for each child, with any weight, of the box's nodes. Returns the new members.
IdRange<std::uint32_t> CallTree::find_callees(const Box& box) {
  const auto first = static_cast<std::uint32_t>(members_.size());
  found_.clear();
  // A box's nodes lie far apart, so each would be a cache miss in each column.
  constexpr std::uint32_t kAhead = 8;
  for (const std::uint32_t i : box.members) {
    const NodeId soon = members_[std::min(i + kAhead, box.members.last - 1)].origin;
    __builtin_prefetch(&tree_.end[soon]);
    __builtin_prefetch(&tree_.frame[soon]);
    __builtin_prefetch(&tree_.parent[soon]);
    __builtin_prefetch(&tree_.first_slot.within_block[soon]);
    const NodeId node = members_[i].origin;
    for (NodeId child = next(node); child < tree_.end[node]; child = tree_.end[child]) {
      const Member member = subtree(child);
      if (weight(member).is_zero()) continue;
      append(members_, member);
      append(found_, index_of(tree_.frame[child]));
    }
  }
  return {first, static_cast<std::uint32_t>(members_.size())};
}

/// Advances each of the box's members to its caller, and returns those that have one. The children
/// divide their parent's range of members among them, so a tree of callers never adds members.
IdRange<std::uint32_t> CallTree::find_callers(const Box& box) {
  std::span<Member> with_caller =
      std::span(members_).subspan(box.members.first, box.members.size());
  if (!box.uncovered.is_zero()) {
    // Move the members that have a caller to the end. Going backwards keeps them in the tree's
    // order.
    std::size_t first = with_caller.size();
    for (std::size_t i = with_caller.size(); i-- > 0;) {
      if (with_caller[i].onward != NodeId::root) std::swap(with_caller[i], with_caller[--first]);
    }
    with_caller = with_caller.subspan(first);
  }
  // In a wide box nearly every node is a cache miss, so the nodes are prefetched well ahead.
  constexpr std::size_t kAhead = 24;
  if (found_.size() < with_caller.size()) found_.resize(with_caller.size());
  for (std::size_t i = 0; i < with_caller.size(); ++i) {
    const NodeId soon = with_caller[std::min(i + kAhead, with_caller.size() - 1)].onward;
    __builtin_prefetch(&tree_.parent[soon]);
    __builtin_prefetch(&tree_.frame[soon]);
    const NodeId node = with_caller[i].onward;
    found_[i] = index_of(tree_.frame[node]);
    with_caller[i].onward = tree_.parent[node];
  }
  return {box.members.last - static_cast<std::uint32_t>(with_caller.size()), box.members.last};
}

/// Makes one bucket for each row among the `found` members, and sums its weight. Until
/// `place_buckets` runs, a bucket's `members.last` is its number of members.
void CallTree::fill_buckets(const Box& box, IdRange<std::uint32_t> found) {
  buckets_.clear();
  const std::span<const Member> members = std::span(members_).subspan(found.first, found.size());
  const std::span<std::uint32_t> entries = std::span(found_).first(members.size());
  // Neighbours often have the same frame, and such a run is looked up and counted once.
  for (auto entry = entries.begin(); entry != entries.end();) {
    const FrameId frame{*entry};
    const RowId row_id = rows_->of(frame);
    std::uint32_t& bucket = bucket_of_[row_id];
    if (bucket == kNoBucket) {
      bucket = static_cast<std::uint32_t>(buckets_.size());
      append(buckets_, {.row = row_id});
    }
    const std::uint32_t index = bucket;
    const auto first = entry;
    while (entry != entries.end() && *entry == index_of(frame)) *entry++ = index;
    Box& child = buckets_[index];
    add_flags(child, tree_.flags[frame]);
    child.members.last += static_cast<std::uint32_t>(entry - first);
  }
  for (const Box& child : buckets_) bucket_of_[child.row] = kNoBucket;

  if (!inverted_ || buckets_.empty()) {
    for (std::size_t i = 0; i < members.size(); ++i) absorb(buckets_[found_[i]], members[i]);
  } else {
    weigh_callers(box, members);
  }
}

/// Sums the weights of the buckets in a tree of callers. Usually one caller has nearly all the
/// members. To avoid summing those, its total is what the other callers leave of the parent's.
void CallTree::weigh_callers(const Box& box, std::span<const Member> members) {
  Box& largest =
      *std::ranges::max_element(buckets_, {}, [](const Box& b) { return b.members.last; });
  const auto largest_index = static_cast<std::uint32_t>(&largest - buckets_.data());
  // Only the other callers' members, and those whose stack ends here, need their weight. They are
  // listed in batches and without a branch, so that the cache misses of those look-ups overlap.
  std::array<std::uint32_t, 256> listed{};
  for (std::uint32_t i = 0; i < members.size();) {
    std::size_t count = 0;
    for (; i < members.size() && count < listed.size(); ++i) {
      listed[count] = i;
      count += static_cast<std::size_t>(found_[i] != largest_index) |
               static_cast<std::size_t>(members[i].onward == NodeId::root);
    }
    for (const std::uint32_t at : std::span(listed).first(count))
      absorb(buckets_[found_[at]], members[at]);
  }
  largest.total = box.total;
  largest.total -= box.uncovered;
  for (const Box& child : buckets_) {
    if (&child != &largest) largest.total -= child.total;
  }
}

/// Lists the buckets in `ranks_`, widest first. Returns how many at the front are in their final
/// order.
std::uint32_t CallTree::sort_buckets(std::int64_t narrowest) {
  ranks_.clear();
  for (const Box& bucket : buckets_) {
    append(ranks_, {bucket.total.width(), bucket.row, static_cast<std::uint32_t>(ranks_.size())});
  }
  const auto has_width = [](const Rank& rank) { return rank.width > 0; };
  const auto is_wide = [&](const Rank& rank) { return rank.width >= narrowest; };
  // With means, a path can have a count but no cost. Such buckets come last and get no box.
  auto end = std::partition(ranks_.begin(), ranks_.end(), has_width);
  if (ranks_.size() > kQuickToSort) end = std::partition(ranks_.begin(), end, is_wide);
  std::sort(ranks_.begin(), end, [&](const Rank& a, const Rank& b) {
    return a.width != b.width ? a.width > b.width : rows_->prints_before(a.row, b.row);
  });
  return static_cast<std::uint32_t>(end - ranks_.begin());
}

/// Stores the buckets as the boxes from `first_box` on, in the order of `ranks_`, and lays them out
/// from the offset `start`. Then it reorders the members so that each box has a contiguous range.
void CallTree::place_buckets(std::uint32_t first_box, std::int64_t start,
                             std::uint32_t first_member) {
  std::uint32_t place = first_member;
  for (const Rank& rank : ranks_) {
    Box& child = buckets_[rank.bucket];
    child.start = start;
    child.members = {place, place + child.members.last};
    start = child.end();
    place = child.members.last;
    if (rank.width == 0) continue;
    if (first_box == boxes_.size()) boxes_.add({});
    boxes_[BoxId{first_box++}] = child;
  }
  if (buckets_.size() < 2) return;
  moving_.assign(members_.begin() + first_member, members_.begin() + place);
  for (std::size_t i = 0; i < moving_.size(); ++i) {
    members_[buckets_[found_[i]].members.first++] = moving_[i];
  }
}

/// Computes a box's children: it finds the next node of each member, groups those by row, and sorts
/// the groups.
void CallTree::expand(BoxId id, std::int64_t narrowest) {
  // A tree of callers can have as many boxes as the stacks have frames.
  if (bytes_of(boxes_) > most_bytes_) {
    throw Error(ErrorKind::over_limit,
                "the graph needs too much memory this deep; focus on a part of it, or raise the "
                "memory limit");
  }
  const Box box = boxes_[id];
  const IdRange<std::uint32_t> found = inverted_ ? find_callers(box) : find_callees(box);
  fill_buckets(box, found);
  for (Box& child : buckets_) {
    child.parent = id;
    child.depth = box.depth + 1;
  }
  const std::uint32_t sorted = sort_buckets(narrowest);
  const auto first = static_cast<std::uint32_t>(boxes_.size());
  make_room(boxes_, buckets_.size());
  place_buckets(first, box.start + box.uncovered.width(), found.first);
  boxes_[id].children = {first, static_cast<std::uint32_t>(boxes_.size())};
  boxes_[id].is_expanded = true;
  if (sorted < boxes_[id].children.size()) {
    const auto rest = std::span(ranks_).subspan(sorted);
    unsorted_[id] = {first + sorted, std::ranges::max(rest, {}, &Rank::width).width};
  }
}

/// Sorts the narrow children that `expand` left unsorted, by turning them back into buckets.
void CallTree::sort_rest(BoxId parent, IdRange<BoxId> rest) {
  const Box first = boxes_[rest.front()];
  buckets_.assign(boxes_.begin() + rest.first, boxes_.begin() + rest.last);
  found_.clear();
  for (std::uint32_t i = 0; i < buckets_.size(); ++i) {
    buckets_[i].members = {0, buckets_[i].members.size()};
    found_.insert(found_.end(), buckets_[i].members.last, i);
  }
  sort_buckets(0);
  place_buckets(rest.first, first.start, first.members.first);
  unsorted_.erase(parent);
}

IdRange<BoxId> CallTree::children(BoxId id, std::int64_t narrowest) {
  if (!boxes_[id].is_expanded) expand(id, narrowest);
  const auto rest = unsorted_.find(id);
  if (rest != unsorted_.end() && rest->second.widest >= narrowest) {
    sort_rest(id, {rest->second.first, boxes_[id].children.last});
  }
  return boxes_[id].children;
}

std::uint32_t CallTree::rows_beyond(BoxId id) {
  if (depths_.empty()) {
    depths_.resize(tree_.size());
    for (const NodeId node : ids(depths_, 1)) depths_[node] = depths_[tree_.parent[node]] + 1;
  }
  std::uint32_t deepest = 0;
  for (const Member& member : members(id)) deepest = std::max(deepest, depths_[member.origin]);
  return deepest - distance(id) - 1;
}

std::span<const CallTree::Member> CallTree::members(BoxId first, BoxId last) const {
  return {members_.data() + boxes_[first].members.first,
          members_.data() + boxes_[last].members.last};
}

std::uint32_t CallTree::distance(BoxId id) const {
  const std::uint32_t depth = boxes_[id].depth;
  if (!inverted_ || depth == 0) return 0;
  return has_pivot() ? depth : depth - 1;
}

NodeId CallTree::node_in(BoxId id, const Member& member) const {
  NodeId node = member.origin;
  for (std::uint32_t step = distance(id); step > 0; --step) node = tree_.parent[node];
  return node;
}

Weight CallTree::self(BoxId id) const {
  const Box& box = boxes_[id];
  if (!inverted_ || box.row == RowId::root) return box.uncovered;
  Weight self;
  if (distance(id) > 0) return self;
  for (const Member& member : members(id)) self += weights_->self(member.origin);
  return self;
}

void CallTree::free_scratch() {
  found_ = std::vector<std::uint32_t>();
  moving_ = std::vector<Member>();
  buckets_ = std::vector<Box>();
  ranks_ = std::vector<Rank>();
}

std::size_t CallTree::bytes() const {
  return bytes_of(boxes_) + bytes_of(members_) + bytes_of(bucket_of_) + bytes_of(depths_);
}

struct TreeLease::Shared {
  struct State {
    CallTree tree;
    std::mutex mutex;
    /// The tree's size at the end of the last lease. The cache reads this without taking the lock.
    std::atomic<std::size_t> bytes;
  };
  std::unique_ptr<State> state;

  std::size_t bytes() const { return state->bytes; }
};

TreeLease::TreeLease(const Analysis& analysis, RowId pivot) {
  const std::string name =
      (analysis.view().invert ? "callers" : "callees") + std::to_string(index_of(pivot));
  shared_ = analysis.cached<Shared>(
      name, [&] { return Shared{std::make_unique<Shared::State>(CallTree(analysis, pivot))}; });
  lock_ = std::unique_lock(shared_->state->mutex);
}

TreeLease::~TreeLease() {
  shared_->state->tree.free_scratch();
  shared_->state->bytes = shared_->state->tree.bytes();
}

CallTree& TreeLease::operator*() const { return shared_->state->tree; }

}  // namespace emberline
