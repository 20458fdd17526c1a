#pragma once
#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>

#include "core/history/recorded_code.h"

namespace emberline {

/// Finds a profile's source files in the request's folders. If the profile has nothing to do with
/// those, the folder that holds the profile is searched instead.
std::unique_ptr<const RecordedCode> find_profile_sources(RecordedCode::Request request);

/// The result of a search that runs in the background. It may be used on any thread.
class SourceSearch {
 public:
  void finish(std::unique_ptr<const RecordedCode> code);
  /// Waits for the result, so it may be called only in the background lane.
  const RecordedCode& wait(const std::stop_token& stop) const;
  /// Null while the search runs.
  const RecordedCode* result() const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any finished_;
  std::unique_ptr<const RecordedCode> code_;
};

}  // namespace emberline
