#pragma once
#include <cstddef>
#include <future>

namespace emberline {

/// Runs both jobs: side by side if they pass over enough `items` to be worth a thread.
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
