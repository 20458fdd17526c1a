#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/reports/flame.h"
#include "core/reports/selection.h"

// The flame chart shows one thread's stacks in order of time. Like the timeline, it needs a view
// with no time range, thread filter or inversion (see `untimed`). These functions throw if the
// profile has no times or no such thread.
namespace emberline {

struct ChartThread {
  /// A `Thread::id`. The default is the thread with the largest cost.
  std::optional<std::string> thread;
};

/// Lays out the chart. `start`, `width` and `range` are in nanoseconds, and the root box spans the
/// profile's whole time. A box is a run of consecutive samples that share a call path. It has no
/// self part, and `options.pivot` is ignored. Neighbouring runs that are too narrow to draw become
/// one box whose `frame` is -N, where N is their number of samples.
Flame chart(const Analysis& analysis, const ChartThread& thread, const FlameOptions& options);

struct ChartBox : Span {
  /// The id of the thread that the box belongs to.
  std::string thread;
  /// A `Selection::path`. It selects the same samples in a view that is limited to this thread and
  /// this span of time.
  std::vector<FrameKey> path;
};

/// Returns the box at level `at.depth` that covers the time `at.offset`. Throws if there is none.
ChartBox chart_box(const Analysis& analysis, const ChartThread& thread, const BoxAt& at);

struct ChartMatch : Span {
  std::uint32_t depth = 0;
};

struct ChartMatches {
  /// How long the thread had a match on its stack, in nanoseconds.
  std::int64_t matched = 0;
  /// The longest matching boxes that have no matching ancestor, in order of time.
  std::vector<ChartMatch> boxes;
  /// Whether the limit of 500 boxes left some out.
  bool more = false;
};

/// Searches the thread's whole time. An empty search text matches nothing.
ChartMatches chart_matches(const Analysis& analysis, const ChartThread& thread,
                           const Search& search);

}  // namespace emberline
