#pragma once
#include <cstdint>
#include <memory>
#include <vector>

#include "core/reports/top.h"
#include "core/view/call_tree.h"

namespace emberline {

/// An index of a search over the frame tree. It tells whether a box has a match in or below it
/// without expanding the box.
class MatchIndex {
 public:
  /// Returns the cached index for the view's direction, building it if needed.
  static std::shared_ptr<const MatchIndex> of(const Analysis& analysis, const Search& search);

  bool matches(RowId id) const { return rows_[index_of(id)]; }
  /// Whether any of the siblings from `first` to `last` inclusive, or any box below them, matches.
  bool inside(const CallTree& tree, BoxId first, BoxId last) const;
  /// Returns the total width of a box's samples that contain a match. No ancestor of the box may
  /// be a match.
  std::int64_t matched_width(const Analysis& analysis, const CallTree& tree, BoxId id) const;
  /// The number of matching rows that have any cost.
  std::uint32_t row_count() const { return row_count_; }

  std::size_t bytes() const {
    return bytes_of(leads_to_match_) + bytes_of(reach_) + rows_.size() / 8;
  }

 private:
  MatchIndex(const Analysis& analysis, const Search& search);

  std::vector<bool> rows_;
  std::uint32_t row_count_ = 0;
  /// Only for a tree of callees: 1 if the node or a descendant matches.
  Column<NodeId, std::uint8_t> leads_to_match_;
  /// Only for a tree of callers: 1 plus the number of calls from the node up to the outermost match
  /// in its stack, which may be the node itself. It is 0 if there is no such match.
  Column<NodeId, std::uint32_t> reach_;
};

}  // namespace emberline
