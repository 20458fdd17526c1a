#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/reports/flame.h"
#include "core/reports/selection.h"

// The flame chart: one thread's stacks in order of time. Like the timeline, it wants a view with no
// time range, threads or inversion (see `untimed`).
namespace emberline {

struct ChartThread {
  /// A `Thread::id`; by default the busiest.
  std::optional<std::string> thread;
};

/// `start`, `width` and `range` are nanoseconds, and the root box is the profile's whole time. A
/// box is a run of samples that share a call path, so it has no self part, and `pivot` is not used.
/// A stretch of runs too narrow to draw is one box whose frame is -N, for its N samples.
Flame chart(const Analysis& analysis, const ChartThread& thread, const FlameOptions& options);

struct ChartBox : Span {
  /// Which thread it was.
  std::string thread;
  /// For `Selection::path`. In a view of this thread and span, that box is this one.
  std::vector<FrameKey> path;
};

/// The box of row `at.depth` that covers the moment `at.offset`.
ChartBox chart_box(const Analysis& analysis, const ChartThread& thread, const BoxAt& at);

struct ChartMatch : Span {
  std::uint32_t depth = 0;
};

struct ChartMatches {
  /// How long the thread had a match on its stack, in nanoseconds.
  std::int64_t matched = 0;
  /// The longest matching boxes that have no match above them, in order of time.
  std::vector<ChartMatch> boxes;
  /// Whether the limit of 500 left some out.
  bool more = false;
};

ChartMatches chart_matches(const Analysis& analysis, const ChartThread& thread,
                           const Search& search);

}  // namespace emberline
