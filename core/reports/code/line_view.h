#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/reports/code/placement.h"
#include "core/reports/selection.h"
#include "core/view/costs.h"

namespace emberline {

/// A partition of the frames into groups, such as source lines, with the cost of each group. Group
/// 0 holds the frames whose source file was not found.
struct GroupCosts {
  Column<FrameId, std::uint32_t> group_of;
  /// Indexed by group.
  std::vector<Cost> costs;

  std::size_t bytes() const { return bytes_of(group_of) + bytes_of(costs); }
};

/// An analysis narrowed to a context, with a source line for each frame. It holds the work that the
/// `FileReport`s of all files share. Like an `Analysis`, it serves one request.
class LineView {
 public:
  /// `files` must outlive this object. See `place_frames` for `align_runs`.
  LineView(Analysis analysis, const Selection& context, const SourceFiles& files,
           bool align_runs = true);

  Analysis analysis;
  /// The weights of only those samples that pass through the context.
  std::shared_ptr<const Weights> weights;

  const Placement::Place& place(FrameId id) const { return placement_->frames[id]; }
  /// Returns the line where the frame's function starts, or 0 if that is unknown. Unlike
  /// `Place::start_line`, it is also given when the frame lies in another file than its function.
  /// It tells overloads apart.
  std::int32_t function_start(FrameId id) const;
  const SourceFiles& files() const { return *files_; }
  /// Returns the total cost of the context. In a comparison, it is the cost of the heavier side.
  std::int64_t in_view() const;
  LineQuality quality() const { return analysis.profile().metadata.line_quality; }

  /// These return the cost of every line, and of every function, in all local files. Each takes one
  /// pass over the frame tree and is cached, so a report on a second file needs no further pass.
  std::shared_ptr<const GroupCosts> by_line() const;
  std::shared_ptr<const GroupCosts> by_function() const;

 private:
  template <class KeyOf>
  std::shared_ptr<const GroupCosts> grouped(const std::string& name, KeyOf key_of) const;

  const SourceFiles* files_;
  /// The part of a cache key that names the placement and the context.
  std::string key_;
  std::shared_ptr<const Placement> placement_;
};

}  // namespace emberline
