#include "core/view/call_tree.h"

#include <algorithm>
#include <numeric>

#include "core/base/growth.h"
#include "core/view/costs.h"

namespace emberline {
namespace {

constexpr std::uint32_t kNoBucket = UINT32_MAX;

}  // namespace

CallTree::CallTree(const Analysis& analysis, RowId pivot)
    : weights_(analysis.shared_weights()),
      rows_(analysis.shared_rows()),
      tree_(weights_->tree()),
      inverted_(analysis.view().invert),
      boxes_{Box{.row = pivot}},
      bucket_of_(rows_->size(), kNoBucket) {
  seed(pivot);
  Box& root = boxes_[BoxId::root];
  root.members.last = static_cast<std::uint32_t>(members_.size());
  for (const Member& member : members_) absorb(root, member, tree_.frame[member.origin]);
  if (pivot != RowId::root) return;
  root.uncovered = weights_->self(NodeId::root);
  root.any_flags = root.all_flags = 0;
}

CallTree::Member CallTree::subtree(NodeId node) const {
  return {node, {tree_.first_slot[node], tree_.first_slot[tree_.end[node]]}, tree_.parent[node]};
}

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

inline void CallTree::absorb(Box& box, const Member& member, FrameId frame) const {
  const Weight total = weight(member);
  box.total += total;
  if (!inverted_) {
    box.uncovered += weights_->self(member.origin);
  } else if (member.onward == NodeId::root) {
    box.uncovered += total;
  }
  box.any_flags |= tree_.flags[frame];
  box.all_flags &= tree_.flags[frame];
}

void CallTree::find_callees(const Box& box) {
  for (const std::uint32_t i : box.members) {
    const NodeId node = members_[i].origin;
    for (NodeId child = next(node); child < tree_.end[node]; child = tree_.end[child]) {
      const Member member = subtree(child);
      if (!weight(member).is_zero()) append(found_, {member, tree_.frame[child]});
    }
  }
}

/// Moves the members whose stacks begin here to the front, and returns where the others were.
std::uint32_t CallTree::find_callers(const Box& box) {
  // Nearly every step is a cache miss, so they are asked for well ahead.
  constexpr std::uint32_t kAhead = 24;
  found_.reserve(box.members.size());
  std::uint32_t ended = box.members.first;
  for (const std::uint32_t i : box.members) {
    const NodeId soon = members_[std::min(i + kAhead, box.members.last - 1)].onward;
    __builtin_prefetch(&tree_.parent[soon]);
    __builtin_prefetch(&tree_.frame[soon]);
    const Member member = members_[i];
    if (member.onward == NodeId::root) {
      members_[ended++] = member;
    } else {
      found_.push_back(
          {{member.origin, member.slots, tree_.parent[member.onward]}, tree_.frame[member.onward]});
    }
  }
  return ended;
}

void CallTree::expand(BoxId id) {
  found_.clear();
  if (inverted_) {
    // Each member goes on to at most one caller, so the children share out their parent's members,
    // and a tree of callers never holds more than its root.
    return add_children(id, find_callers(boxes_[id]));
  }
  find_callees(boxes_[id]);
  const auto first_member = static_cast<std::uint32_t>(members_.size());
  make_room(members_, found_.size());
  members_.resize(members_.size() + found_.size());
  add_children(id, first_member);
}

/// One child for each row among those found.
void CallTree::add_children(BoxId id, std::uint32_t first_member) {
  buckets_.clear();
  for (const Found& found : found_) {
    const RowId row_id = rows_->of(found.frame);
    std::uint32_t& bucket = bucket_of_[row_id];
    if (bucket == kNoBucket) {
      bucket = static_cast<std::uint32_t>(buckets_.size());
      append(buckets_, {.row = row_id});
    }
    absorb(buckets_[bucket], found.member, found.frame);
    ++buckets_[bucket].members.last;
  }

  const Box box = boxes_[id];
  std::uint32_t place = first_member;
  std::vector<std::uint32_t> order(buckets_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    const std::int64_t left = buckets_[a].total.width();
    const std::int64_t right = buckets_[b].total.width();
    return left != right ? left > right : rows_->prints_before(buckets_[a].row, buckets_[b].row);
  });
  const auto first_child = static_cast<std::uint32_t>(boxes_.size());
  std::int64_t start = box.start + box.uncovered.width();
  for (const std::uint32_t bucket : order) {
    Box& child = buckets_[bucket];
    child.parent = id;
    child.depth = box.depth + 1;
    child.start = start;
    child.members = {place, place + child.members.last};
    start = child.end();
    place = child.members.last;
    // Under `mean`, a path can have a count and no cost.
    if (child.total.width() > 0) append<Box>(boxes_, child);
  }
  for (const Found& found : found_) {
    members_[buckets_[bucket_of_[rows_->of(found.frame)]].members.first++] = found.member;
  }
  for (const Box& child : buckets_) bucket_of_[child.row] = kNoBucket;
  boxes_[id].children = {first_child, static_cast<std::uint32_t>(boxes_.size())};
  boxes_[id].is_expanded = true;
}

IdRange<BoxId> CallTree::children(BoxId id) {
  if (!boxes_[id].is_expanded) expand(id);
  return boxes_[id].children;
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
  found_ = std::vector<Found>();
  buckets_ = std::vector<Box>();
}

std::size_t CallTree::bytes() const {
  return bytes_of(boxes_) + bytes_of(members_) + bytes_of(bucket_of_);
}

struct TreeLease::Shared {
  struct State {
    CallTree tree;
    std::mutex mutex;
    /// So that the cache need not wait for the lock.
    std::atomic<std::size_t> bytes;
  };
  std::unique_ptr<State> state;

  std::size_t bytes() const { return state->bytes; }
};

TreeLease::TreeLease(const Analysis& analysis, RowId pivot) {
  const std::string name =
      (analysis.view().invert ? "callers" : "callees") + std::to_string(row(pivot));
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
