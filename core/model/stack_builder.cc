#include "core/model/stack_builder.h"

#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/model/preorder.h"

namespace emberline {
namespace {

/// The `first_child` of a wide node, whose children are in the hash table instead of a list.
constexpr auto kWide = StackId{UINT32_MAX};
/// A node becomes wide when a look-up has to pass more than this many of its children.
constexpr int kLongestScan = 12;

/// The key of a stack in the `WideIndex`.
std::uint64_t edge(StackId caller, LocationId location) {
  return std::uint64_t{index_of(caller)} << 32 | index_of(location);
}

}  // namespace

void check_depth(std::size_t frames) {
  if (frames > kMaxStackDepth) [[unlikely]] {
    throw Error(ErrorKind::over_limit, "it has a stack of more than 1,000,000 frames");
  }
}

struct StackBuilder::WideIndex : boost::unordered_flat_map<std::uint64_t, StackId> {};

StackBuilder::StackBuilder() : nodes_(1), wide_(std::make_unique<WideIndex>()) {}
StackBuilder::StackBuilder(StackBuilder&&) noexcept = default;
StackBuilder& StackBuilder::operator=(StackBuilder&&) noexcept = default;
StackBuilder::~StackBuilder() = default;

[[gnu::always_inline]] inline StackId StackBuilder::append(StackId caller, LocationId location,
                                                           StackId next_sibling) {
  if (nodes_.size() == index_of(kWide)) {
    throw Error(ErrorKind::over_limit, "it has more than 4 billion distinct stacks");
  }
  return nodes_.add({location, next_sibling, StackId::empty, caller});
}

StackId StackBuilder::push_wide(StackId caller, LocationId location) {
  const auto [entry, is_new] = wide_->try_emplace(edge(caller, location));
  if (is_new) entry->second = append(caller, location, StackId::empty);
  return entry->second;
}

StackId StackBuilder::push(StackId caller, LocationId location) {
  const StackId first = nodes_[caller].first_child;
  if (first == kWide) return push_wide(caller, location);

  int passed = 0;
  for (StackId child = first, previous{}; child != StackId::empty;) {
    Node& node = nodes_[child];
    if (node.location == location) {
      if (child != first) {
        // Move the child to the front of the list, where the next look-up will find it first.
        nodes_[previous].next_sibling = node.next_sibling;
        node.next_sibling = first;
        nodes_[caller].first_child = child;
      }
      return child;
    }
    if (++passed > kLongestScan) {
      for (child = first; child != StackId::empty; child = nodes_[child].next_sibling) {
        wide_->emplace(edge(caller, nodes_[child].location), child);
      }
      nodes_[caller].first_child = kWide;
      return push_wide(caller, location);
    }
    previous = std::exchange(child, node.next_sibling);
  }
  const StackId child = append(caller, location, first);
  nodes_[caller].first_child = child;
  return child;
}

template <class Iterator>
StackId StackBuilder::from_outermost(Iterator outermost, std::size_t shared, std::size_t depth) {
  check_depth(depth);
  const std::size_t most = std::min(depth, std::exchange(last_depth_, depth));
  std::size_t at = shared;
  while (at < most && last_[at].location == *outermost) ++at, ++outermost;
  if (last_.size() < depth) last_.resize(depth);
  StackId stack = at == 0 ? StackId::empty : last_[at - 1].stack;
  for (; at < depth; ++at, ++outermost) {
    stack = push(stack, *outermost);
    last_[at] = {*outermost, stack};
  }
  return stack;
}

StackId StackBuilder::from_root(std::span<const LocationId> root_first) {
  return from_outermost(root_first.begin(), 0, root_first.size());
}

StackId StackBuilder::from_leaf(std::span<const LocationId> leaf_first, std::size_t shared) {
  return from_outermost(leaf_first.rbegin(), shared, shared + leaf_first.size());
}

std::size_t StackBuilder::bytes() const {
  return bytes_of(nodes_) + wide_->bucket_count() * sizeof(WideIndex::value_type);
}

bool StackBuilder::rename_locations(const Column<LocationId, LocationId>& renamed) {
  bool all_known = true;
  for (Node& node : std::span(nodes_).subspan(1)) {
    node.location = renamed[node.location];
    all_known &= node.location != LocationId::none;
  }
  return all_known;
}

StackTable StackBuilder::finish(std::span<StackId> references) && {
  wide_.reset();
  // The links between nodes are not needed from here on, so their fields are reused to save memory.
  // `first_child` holds each stack's depth during the check below, and then its index in preorder.
  const auto place = [&](StackId stack) -> StackId& { return nodes_[stack].first_child; };
  const auto scratch = [&](StackId stack) -> StackId& { return nodes_[stack].next_sibling; };
  place(StackId::empty) = StackId{0};
  std::uint32_t deepest = 0;
  for (const StackId stack : ids(nodes_, 1)) {
    const std::uint32_t depth = index_of(place(caller(stack))) + 1;
    deepest = std::max(deepest, depth);
    place(stack) = StackId{depth};
    scratch(stack) = StackId{1};
  }
  check_depth(deepest);
  const auto size = static_cast<std::uint32_t>(nodes_.size());
  place_in_preorder<StackId>(size, [&](StackId stack) { return caller(stack); }, scratch, place);

  StackTable table;
  const auto fill_callers = [&] {
    table.caller.resize(size);
    for (const StackId stack : all()) table.caller[place(stack)] = place(caller(stack));
  };
  const auto fill_locations = [&] {
    table.location.resize(size);
    for (const StackId stack : all()) table.location[place(stack)] = location(stack);
    for (StackId& stack : references) stack = place(stack);
  };
  in_parallel(size, fill_callers, fill_locations);
  nodes_ = Column<StackId, Node>();
  return table;
}

}  // namespace emberline
