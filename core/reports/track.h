#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/reports/chart.h"
#include "core/view/analysis.h"

namespace emberline {

/// The data behind one thread's flame chart: its samples as intervals of time that do not overlap.
/// An index finds the box around any sample in logarithmic time. Here, samples are numbered from 0
/// in order of time, and times are in nanoseconds.
class Track {
 public:
  /// Returns the cached track, building it if needed. It is empty if filters removed all the
  /// thread's samples. Throws if the profile has no such thread.
  static std::shared_ptr<const Track> of(const Analysis& analysis, const ChartThread& thread);

  /// A call path: the path `caller` with `row` on top. A path's index in `paths()` is greater than
  /// its caller's, and path 0 is the empty one.
  struct Path {
    std::uint32_t caller = 0;
    /// An ancestor to skip to, chosen so that any ancestor is reached in logarithmic time.
    std::uint32_t jump = 0;
    std::uint32_t depth = 0;
    RowId row{};
    std::uint8_t flags = 0;
  };
  /// The samples from `first` up to, but not including, `last`.
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  std::uint32_t size() const { return static_cast<std::uint32_t>(starts_.size()); }
  Span span(const Run& run) const {
    return {starts_[run.first], ends_[run.last - 1] - starts_[run.first]};
  }
  /// Returns the sum of the samples' costs, in the metric's unit.
  std::int64_t cost(const Run& run) const {
    return cost_before_[run.last] - cost_before_[run.first];
  }
  /// Returns the first sample that ends after `time`, or `size()` if none does.
  std::uint32_t after(std::int64_t time) const;

  const std::vector<Path>& paths() const { return paths_; }
  std::uint32_t path_of(std::uint32_t sample) const { return path_of_[sample]; }
  /// Returns the path made of the first `depth` frames of `path`, or `path` itself if it is
  /// shorter.
  std::uint32_t ancestor(std::uint32_t path, std::uint32_t depth) const;
  /// Returns the longest unbroken run of samples around `sample` that share its first `depth`
  /// frames. `depth` must be from 1 to the depth of the sample's path.
  Run run(std::uint32_t sample, std::uint32_t depth) const;

  const std::string& thread() const { return thread_; }
  std::int64_t duration() const { return duration_; }
  std::size_t bytes() const;

 private:
  Track() = default;
  void find_paths(const Analysis& analysis, const std::vector<std::uint32_t>& samples);
  void place(const Analysis& analysis, const std::vector<std::uint32_t>& samples);
  void index_runs();
  std::uint32_t shared_depth(std::uint32_t a, std::uint32_t b) const;

  std::string thread_;
  std::int64_t duration_ = 0;
  std::vector<Path> paths_{Path{}};
  std::vector<std::uint32_t> path_of_;
  std::vector<std::int64_t> starts_;
  std::vector<std::int64_t> ends_;
  /// The prefix sums of the samples' costs.
  std::vector<std::int64_t> cost_before_{0};
  /// `shared_[0][i]` is the number of leading frames that sample `i` shares with sample `i - 1`, or
  /// 0 if there is a pause between them. A box at depth `d` thus ends where this falls below `d`.
  /// Each further level holds the minimum of every `kFan` entries of the level below, so that a
  /// search can skip whole blocks.
  std::vector<std::vector<std::uint32_t>> shared_;
};

}  // namespace emberline
