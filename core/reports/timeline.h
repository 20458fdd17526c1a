#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/times.h"
#include "core/reports/flame.h"
#include "core/reports/heap_timeline.h"
#include "core/reports/summary.h"

namespace emberline {

struct TimelineOptions {
  /// The number of equal slices that `range` is cut into.
  std::uint32_t width = 500;
  /// The page of threads to return, counting from the busiest.
  std::uint32_t first_row = 0;
  std::uint32_t row_count = 32;
  /// The time to cover, in nanoseconds. The default is the whole profile.
  std::optional<Span> range;
};

struct ThreadActivity : Thread {
  std::int64_t total = 0;
  /// The metric's sum in each slice.
  std::vector<std::int64_t> activity;
  /// See `Timeline::running`.
  std::optional<std::vector<std::int64_t>> running;
};

struct Timeline : Summary {
  /// The nanoseconds from the start of the first sample to the end of the last.
  std::int64_t duration = 0;
  /// The metric's sum in each slice, over all threads.
  std::vector<std::int64_t> activity;
  /// The number of threads that have any cost, on all pages together.
  std::uint32_t thread_count = 0;
  /// The largest value of any thread in any slice, on all pages. It gives the threads one scale.
  std::int64_t peak = 0;
  /// Busiest first.
  std::vector<ThreadActivity> threads;
  /// The part of `activity` that was running and not waiting. It is set if the metric is wall time,
  /// and the profile tells the two apart.
  std::optional<std::vector<std::int64_t>> running;
  /// It is set if the metric is one of memory that is held, and the profile knows of frees.
  std::optional<HeldTimeline> held;
};

/// Returns the activity over time under the view's metric and filters. The user picks time ranges
/// and threads from this picture, so the view should have neither (see `untimed`). Throws if the
/// profile has no times.
Timeline timeline(const Analysis& analysis, const TimelineOptions& options);

}  // namespace emberline
