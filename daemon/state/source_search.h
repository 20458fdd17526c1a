#pragma once
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "core/history/recorded_code.h"

namespace emberline {

/// Finds a profile's source files in the request's folders. If the profile has nothing to do with
/// those, the folder that holds the profile is searched instead. A stop of `walking` ends the
/// search, which then finds nothing.
std::unique_ptr<const RecordedCode> find_profile_sources(RecordedCode::Request request,
                                                         const std::stop_token& walking = {});

/// The result of a search that runs in the background. It may be used on any thread.
class SourceSearch {
 public:
  /// Stops the attempt that is running, if any, so that its result is dropped. Those who wait will
  /// get that of the new one, whose token this returns. It returns nothing if there is a result
  /// already.
  std::optional<std::stop_source> start_attempt();
  /// Returns false if a later attempt has been started.
  bool finish(std::unique_ptr<const RecordedCode> code,
              const std::optional<std::stop_source>& attempt = std::nullopt);
  /// Waits for the result, so it may be called only in the background lane.
  const RecordedCode& wait(const std::stop_token& stop) const;
  /// Null while the search runs.
  const RecordedCode* result() const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any finished_;
  std::unique_ptr<const RecordedCode> code_;
  std::optional<std::stop_source> attempt_;
};

}  // namespace emberline
