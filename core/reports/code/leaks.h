#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/history/current_code.h"
#include "core/reports/code/spot.h"
#include "core/reports/code/trend.h"
#include "core/reports/summary.h"
#include "core/view/analysis.h"

namespace emberline {

struct LeakOptions {
  /// The most lines of each trend.
  std::uint32_t limit = 50;
};

/// A line of the user's own code, with all the memory that it and the libraries it calls allocated.
/// A stack that has none of the user's code counts for its innermost frame.
struct LeakLine : Spot {
  Trend trend = Trend::steady;
  /// What it held at each of the report's moments.
  std::vector<std::int64_t> held;
  /// The most that it is known to have held, from the first moment to the last.
  std::int64_t most = 0;
  /// See `Growth::amount`.
  std::int64_t growth = 0;
  /// What it allocated between the first moment and the last, if the profile has `alloc_space`.
  std::int64_t allocated = 0;
};

struct Leaks : Summary {
  /// The times of the snapshots. Any other profile is looked at in equal steps.
  std::vector<std::int64_t> moments;
  /// What all lines together held at each moment.
  std::vector<std::int64_t> held;
  /// The lines that keep growing, then those that grew once, each by their growth, and then those
  /// that churn. Steady lines are left out.
  std::vector<LeakLine> lines;
  /// How many more lines the limit left out.
  std::uint32_t more = 0;
};

/// Finds the lines whose memory keeps growing, among the samples that the view's filters keep. The
/// view's metric does not matter, and it must have no time range or moment (see `over_whole_run`).
/// It looks only at the moments `within` a range, if one is given. Throws unless the profile
/// follows memory over time.
Leaks find_leaks(const Analysis& in_any_metric, CurrentCode& code, const LeakOptions& options,
                 const std::optional<TimeRange>& within = {});

inline View over_whole_run(View view) {
  view.time_range = view.base_range = std::nullopt;
  view.held_at.reset();
  return view;
}

}  // namespace emberline
