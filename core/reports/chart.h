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
  /// A `Thread::id`, or a name, which stands for the thread of that name with the largest cost.
  /// The default is the thread with the largest cost of all.
  std::optional<std::string> thread;
};

/// Lays out the chart. `start`, `width` and `range` are in nanoseconds, and the root box spans the
/// profile's whole time. A box is a run of consecutive samples that share a call path. It has no
/// self part, and `options.pivot` is ignored. Its width includes short pauses between its samples,
/// so it may differ from its `cost`, which is what the tables add up. Neighbouring runs that are
/// too narrow to draw become one box whose `frame` is -N, where N is their number of samples.
Flame chart(const Analysis& analysis, const ChartThread& thread, const FlameOptions& options);

struct ChartBox : Span {
  /// The id of the thread that the box belongs to.
  std::string thread;
  /// A `Selection::path`. It selects the same samples in a view that is limited to this thread and
  /// this span of time.
  std::vector<FrameKey> path;
  /// See `Boxes::cost`.
  std::int64_t cost = 0;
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

/// Searches the boxes that reach into `range`, by default the whole time. Only the time within the
/// range counts as `matched`. An empty search text matches nothing.
ChartMatches chart_matches(const Analysis& analysis, const ChartThread& thread,
                           const Search& search, const std::optional<Span>& range = {});

}  // namespace emberline
