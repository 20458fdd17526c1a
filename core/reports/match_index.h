#pragma once
#include <cstdint>
#include <memory>
#include <vector>

#include "core/reports/top.h"
#include "core/view/call_tree.h"

namespace emberline {

/// Tells whether a box has a match inside it, without expanding the box.
class MatchIndex {
 public:
  static std::shared_ptr<const MatchIndex> of(const Analysis& analysis, const Search& search);

  bool matches(RowId id) const { return rows_[index_of(id)]; }
  /// Whether one of the siblings `first` to `last`, or a box below them, matches.
  bool inside(const CallTree& tree, BoxId first, BoxId last) const;
  /// The width of the tree's samples that hold a match.
  std::int64_t matched_width(const Analysis& analysis, const CallTree& tree) const;
  /// How many rows with any cost match.
  std::uint32_t row_count() const { return row_count_; }

  std::size_t bytes() const { return bytes_of(reach_) + rows_.size() / 8; }

 private:
  MatchIndex(const Analysis& analysis, const Search& search);

  std::vector<bool> rows_;
  std::uint32_t row_count_ = 0;
  /// 0 if nothing matches from a node on, in the tree's direction. Towards callers it is otherwise
  /// one more than the distance to the farthest match; towards callees, 1.
  Column<NodeId, std::uint32_t> reach_;
};

}  // namespace emberline
