#pragma once
#include <string_view>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

/// V8's name for the time in which a thread has nothing to run. "Only my code" uses it for all
/// idle time.
inline constexpr std::string_view kIdle = "(idle)";

/// Whether any metric could be time in which a thread was idle. A heap profile has none.
bool may_have_idle_time(const Profile& profile);

/// Finds the stacks in which a thread waits for work, by the names of well-known thread pools,
/// event loops and runtimes. A thread that waits for a lock, a reply or a timer in the course of
/// its work is not idle, and neither is one in a pool that the table in idle.cc does not know.
class IdleStacks {
 public:
  explicit IdleStacks(const Profile& profile);

  /// The function that waits for work in a stack, or `FunctionId::unknown` if it is not idle.
  FunctionId place_of(StackId stack) const { return places_[stack]; }
  std::vector<bool> of_samples(const SampleTable& samples) const;
  std::size_t bytes() const { return bytes_of(places_); }

 private:
  Column<StackId, FunctionId> places_;
};

}  // namespace emberline
