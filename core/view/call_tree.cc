#include "core/view/call_tree.h"

#include <algorithm>
#include <numeric>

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
  for (const Member& member : members_) absorb(root, member);
  if (pivot != RowId::root) return;
  root.uncovered = weights_->self(NodeId::root);
  root.any_flags = root.all_flags = 0;
}

void CallTree::seed(RowId pivot) {
  if (pivot != RowId::root) {
    NodeId inside_until{};
    for_each_weighed_node(*weights_, [&](NodeId node, const Weight& /*total*/) {
      if (node < inside_until || rows_->of(tree_.frame[node]) != pivot) return;
      members_.push_back({node, node});
      inside_until = tree_.end[node];
    });
  } else if (inverted_) {
    for (const NodeId node : tree_.slot_node) {
      if (!weights_->self(node).is_zero()) members_.push_back({node, node});
    }
  } else {
    members_.push_back({NodeId::root, NodeId::root});
  }
}

SlotRange CallTree::slots(const Member& member) const {
  const bool only_its_own = inverted_ && !has_pivot();
  return {tree_.first_slot[member.origin],
          tree_.first_slot[only_its_own ? next(member.origin) : tree_.end[member.origin]]};
}

Weight CallTree::weight(const Member& member) const {
  const SlotRange range = slots(member);
  return weights_->of_slots(range.first, range.last);
}

void CallTree::absorb(Box& box, const Member& member) const {
  const Weight total = weight(member);
  box.total += total;
  if (!inverted_) {
    box.uncovered += weights_->self(member.node);
  } else if (tree_.parent[member.node] == NodeId::root) {
    box.uncovered += total;
  }
  const std::uint8_t flags = tree_.flags[tree_.frame[member.node]];
  box.any_flags |= flags;
  box.all_flags &= flags;
}

void CallTree::collect(const Member& member) {
  const RowId row_id = rows_->of(tree_.frame[member.node]);
  std::uint32_t& bucket = bucket_of_[row_id];
  if (bucket == kNoBucket) {
    bucket = static_cast<std::uint32_t>(buckets_.size());
    buckets_.push_back({.row = row_id});
  }
  absorb(buckets_[bucket], member);
  ++buckets_[bucket].members.last;
  found_.push_back({member, bucket});
}

void CallTree::expand(BoxId id) {
  const Box box = boxes_[id];
  found_.clear();
  buckets_.clear();
  // Where the children's members go. Callers share out their parent's own, since every member
  // goes on to at most one child; so a tree of callers never holds more members than its root.
  std::uint32_t place = box.members.first;
  if (inverted_) {
    const bool at_leaves = id == BoxId::root && !has_pivot();
    for (const std::uint32_t i : box.members) {
      Member member = members_[i];
      if (!at_leaves) member.node = tree_.parent[member.node];
      if (member.node == NodeId::root) {
        members_[place++] = member;
      } else {
        collect(member);
      }
    }
  } else {
    for (const Member& member : members(id)) {
      for (NodeId child = next(member.node); child < tree_.end[member.node];
           child = tree_.end[child]) {
        if (!weights_->total(child).is_zero()) collect({child, child});
      }
    }
    place = static_cast<std::uint32_t>(members_.size());
    members_.resize(members_.size() + found_.size());
  }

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
    bucket_of_[child.row] = kNoBucket;
    child.parent = id;
    child.depth = box.depth + 1;
    child.start = start;
    child.members = {place, place + child.members.last};
    start = child.end();
    place = child.members.last;
    // Under `mean`, a path can have a count and no cost.
    if (child.total.width() > 0) boxes_.push_back(child);
  }
  for (const Found& found : found_) members_[buckets_[found.bucket].members.first++] = found.member;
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
  if (!boxes_[id].is_expanded) return member.node;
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

std::size_t CallTree::bytes() const {
  return bytes_of(boxes_) + bytes_of(members_) + bytes_of(bucket_of_) +
         found_.capacity() * sizeof(Found) + buckets_.capacity() * sizeof(Box);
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

TreeLease::~TreeLease() { shared_->state->bytes = shared_->state->tree.bytes(); }

CallTree& TreeLease::operator*() const { return shared_->state->tree; }

}  // namespace emberline
