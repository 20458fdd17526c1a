#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/reports/code/placement.h"
#include "core/reports/selection.h"
#include "core/view/costs.h"

namespace emberline {

/// Frames in groups, and the cost of each group. Group 0 holds the frames that are in none.
struct GroupCosts {
  Column<FrameId, std::uint32_t> group_of;
  std::vector<Cost> costs;

  std::size_t bytes() const { return bytes_of(group_of) + bytes_of(costs); }
};

/// A view in a context, with its frames placed on lines: what the reports of all files share.
class LineView {
 public:
  /// `files` must outlive it.
  LineView(Analysis analysis, const Selection& context, const SourceFiles& files,
           bool align_runs = true);

  Analysis analysis;
  /// Of the samples in the context.
  std::shared_ptr<const Weights> weights;

  const Placement::Place& place(FrameId id) const { return placement_->frames[id]; }
  /// Tells overloads apart: where the frame's function starts, in whichever file.
  std::int32_t function_start(FrameId id) const;
  const SourceFiles& files() const { return *files_; }
  /// The cost of all of the context; in a comparison, of its heavier side.
  std::int64_t in_view() const;
  LineQuality quality() const { return analysis.profile().metadata.line_quality; }

  /// Of every measured line, and every function, of every file that was found. Each takes one pass
  /// over the tree, and is kept for the next file.
  std::shared_ptr<const GroupCosts> by_line() const;
  std::shared_ptr<const GroupCosts> by_function() const;

 private:
  template <class KeyOf>
  std::shared_ptr<const GroupCosts> grouped(const std::string& name, KeyOf key_of) const;

  const SourceFiles* files_;
  /// For the cache: all that the costs depend on beyond the analysis.
  std::string key_;
  std::shared_ptr<const Placement> placement_;
};

}  // namespace emberline
