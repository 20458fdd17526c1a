#pragma once
#include <cstddef>
#include <future>

namespace emberline {

/// Runs both jobs and returns when both are done. `items` is about how many items the jobs process:
/// if there are enough to pay for a thread, `second` runs on one, and otherwise it runs after
/// `first`. An exception from either job reaches the caller.
template <class First, class Second>
void in_parallel(std::size_t items, const First& first, const Second& second) {
  constexpr std::size_t kWorthAThread = std::size_t{1} << 18;
  const auto policy =
      items < kWorthAThread ? std::launch::deferred : std::launch::async | std::launch::deferred;
  std::future<void> other = std::async(policy, std::cref(second));
  first();
  other.get();
}

}  // namespace emberline
