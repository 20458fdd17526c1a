#include "core/model/stack_builder.h"

#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/error.h"
#include "core/base/growth.h"
#include "core/model/preorder.h"

namespace emberline {
namespace {

/// As `first_child`: the node's children are in the wide index.
constexpr auto kWide = StackId{UINT32_MAX};
/// A look-up that passes this many siblings moves them to the index.
constexpr int kLongestScan = 12;

std::uint64_t edge(StackId caller, LocationId location) {
  return std::uint64_t{row(caller)} << 32 | row(location);
}

}  // namespace

struct StackBuilder::WideIndex : boost::unordered_flat_map<std::uint64_t, StackId> {};

StackBuilder::StackBuilder() : nodes_(1), wide_(std::make_unique<WideIndex>()) {}
StackBuilder::StackBuilder(StackBuilder&&) noexcept = default;
StackBuilder& StackBuilder::operator=(StackBuilder&&) noexcept = default;
StackBuilder::~StackBuilder() = default;

StackId StackBuilder::append(StackId caller, LocationId location, StackId next_sibling) {
  if (nodes_.size() == row(kWide)) {
    throw Error(ErrorKind::over_limit, "it has more than 4 billion distinct stacks");
  }
  make_room(nodes_);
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
StackId StackBuilder::from(Iterator root, std::size_t depth) {
  const std::size_t most = std::min(depth, last_locations_.size());
  std::size_t at = 0;
  while (at < most && last_locations_[at] == *root) ++at, ++root;
  last_locations_.resize(depth);
  last_stacks_.resize(depth);
  StackId stack = at == 0 ? StackId::empty : last_stacks_[at - 1];
  for (; at < depth; ++at, ++root) {
    last_locations_[at] = *root;
    last_stacks_[at] = stack = push(stack, *root);
  }
  return stack;
}

StackId StackBuilder::from_root(std::span<const LocationId> root_first) {
  return from(root_first.begin(), root_first.size());
}

StackId StackBuilder::from_leaf(std::span<const LocationId> leaf_first) {
  return from(leaf_first.rbegin(), leaf_first.size());
}

std::size_t StackBuilder::bytes() const {
  return bytes_of(nodes_) + wide_->bucket_count() * sizeof(WideIndex::value_type);
}

void StackBuilder::rename_locations(const Column<LocationId, LocationId>& renamed) {
  for (Node& node : nodes_) node.location = renamed[node.location];
}

StackTable StackBuilder::finish(std::span<StackId> references) && {
  wide_.reset();
  const auto size = static_cast<std::uint32_t>(nodes_.size());
  const auto place = preorder<StackId>(size, [&](StackId stack) { return caller(stack); });
  StackTable table;
  table.caller.resize(size);
  table.location.resize(size);
  for (const StackId stack : all()) {
    table.caller[place[stack]] = place[caller(stack)];
    table.location[place[stack]] = location(stack);
  }
  for (StackId& stack : references) stack = place[stack];
  nodes_ = Column<StackId, Node>();
  return table;
}

}  // namespace emberline
