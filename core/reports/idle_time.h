#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/reports/summary.h"
#include "core/view/analysis.h"

namespace emberline {

struct IdlePlace {
  /// The function that waits for work.
  std::string name;
  std::int64_t cost = 0;
  /// How many threads wait there. It is 0 if the profile names no threads.
  std::uint32_t thread_count = 0;
};

/// What `View::drop_idle` leaves out of a view, or would.
struct IdleTime : Summary {
  std::int64_t cost = 0;
  /// Its share of all that the view's other filters keep, from 0 to 1.
  double share = 0;
  std::uint32_t thread_count = 0;
  /// Largest first.
  std::vector<IdlePlace> places;
};

/// The view must not have `drop_idle` on; see `with_idle_time`.
IdleTime idle_time(const Analysis& analysis);

inline View with_idle_time(View view) {
  view.drop_idle = false;
  return view;
}

/// Says in a sentence what was left out.
std::string describe_idle_time(const IdleTime& idle);

}  // namespace emberline
