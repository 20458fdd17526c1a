#include "daemon/operations/previews.h"

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <mutex>

#include <fmt/format.h>

namespace emberline {

Previews::Previews(LoadRequest request, ShowPartial show) {
  // A part of a comparison would show changes that are not there.
  if (!show || request.sources.size() != 1 || !request.base.empty()) return;
  thread_.emplace([this, request = std::move(request), show = std::move(show)] {
    try {
      run(request, show);
    } catch (const std::exception&) {
      // The format needs the end of its file, or the part is too large. The real load goes on.
      return;
    }
  });
}

/// It starts after 1, 2, 4… seconds, and takes a third of what has been read by then. So all
/// previews together cost less than the load.
void Previews::run(LoadRequest request, const ShowPartial& show) const {
  constexpr double kNearlyDone = 0.75;
  const auto started = std::chrono::steady_clock::now();
  const auto size =
      static_cast<double>(stamp_of(request.sources.front()).value_or(FileStamp{}).size);
  const std::stop_token stop = ended_.get_token();
  request.limits.memory /= 4;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  for (std::chrono::seconds due{1};; due *= 2) {
    pause.wait_until(lock, stop, started + due, [] { return false; });
    if (stop.stop_requested() || share_ > kNearlyDone) return;
    const double share = share_ / 3;
    if (share == 0) continue;
    request.read_limit = static_cast<std::uint64_t>(share * size);
    LoadedInputs part = load_inputs(request, stop);
    // Its own warnings would speak of a file that is cut short.
    part.warnings = {
        {Warning::Kind::incomplete,
         fmt::format("this is only the first {:.0f}% of the file, which is still being read",
                     std::ceil(100 * share))}};
    show(std::move(part), share);
  }
}

}  // namespace emberline
