#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/times.h"
#include "core/reports/flame.h"
#include "core/reports/summary.h"

namespace emberline {

struct TimelineOptions {
  /// How many equal slices to cut the profile's time into.
  std::uint32_t width = 500;
  /// The threads to give, by rank.
  std::uint32_t first_row = 0;
  std::uint32_t row_count = 32;
  /// The time that the slices cover, in nanoseconds; by default all of it.
  std::optional<Span> range;
};

struct ThreadActivity : Thread {
  std::int64_t total = 0;
  /// The metric's sum in each slice.
  std::vector<std::int64_t> activity;
};

struct Timeline : Summary {
  /// In nanoseconds, from the start of the first sample to the end of the last.
  std::int64_t duration = 0;
  /// Of all threads together.
  std::vector<std::int64_t> activity;
  /// The threads that have any cost, on every page.
  std::uint32_t thread_count = 0;
  /// The most that one thread has in one slice, on every page: a common scale for the rows.
  std::int64_t peak = 0;
  /// Busiest first.
  std::vector<ThreadActivity> threads;
};

/// Activity over time under the view's metric and filters. It is what time ranges and threads are
/// picked from, so the view should have none (see `untimed`).
Timeline timeline(const Analysis& analysis, const TimelineOptions& options);

}  // namespace emberline
