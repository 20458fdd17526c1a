#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/reports/chart.h"
#include "core/view/analysis.h"

namespace emberline {

/// One thread's samples side by side in time, indexed so that the run of samples that share a call
/// path can be found in logarithmic time.
class Track {
 public:
  static std::shared_ptr<const Track> of(const Analysis& analysis, const ChartThread& thread);

  /// A call path. Paths are numbered after their callers, and 0 is the empty one.
  struct Path {
    std::uint32_t caller = 0;
    /// A farther ancestor, by which any is reached in logarithmic time.
    std::uint32_t jump = 0;
    std::uint32_t depth = 0;
    RowId row{};
    std::uint8_t flags = 0;
  };
  /// The samples from `first` up to `last`.
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  std::uint32_t size() const { return static_cast<std::uint32_t>(starts_.size()); }
  Span span(const Run& run) const {
    return {starts_[run.first], ends_[run.last - 1] - starts_[run.first]};
  }
  /// The first sample that ends after `time`; `size()` if none does.
  std::uint32_t after(std::int64_t time) const;

  const std::vector<Path>& paths() const { return paths_; }
  std::uint32_t path_of(std::uint32_t sample) const { return path_of_[sample]; }
  std::uint32_t ancestor(std::uint32_t path, std::uint32_t depth) const;
  /// The samples around `sample` that share its first `depth` frames, which it must have.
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
  /// Level 0 has how many frames each sample shares with the one before, which is none after a
  /// pause. Each further level has the least of every `kFan` entries of the level below.
  std::vector<std::vector<std::uint32_t>> shared_;
};

}  // namespace emberline
