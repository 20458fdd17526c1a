#pragma once
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/locate/source_files.h"
#include "daemon/state/profile_store.h"

namespace emberline {

/// Finds a profile's source files in the workspace `folders`. If the profile has nothing to do with
/// the workspace, the folder that holds the profile is searched instead.
SourceFiles find_profile_sources(const OpenProfile& profile,
                                 const std::vector<std::filesystem::path>& folders,
                                 const PathSettings& settings, const std::stop_token& stop);

/// The result of a search that runs in the background. It may be used on any thread.
class SourceSearch {
 public:
  void finish(SourceFiles files);
  /// Waits for the result, so it may be called only in the background lane.
  const SourceFiles& wait(const std::stop_token& stop) const;
  /// Null while the search runs.
  const SourceFiles* result() const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any finished_;
  std::optional<SourceFiles> files_;
};

}  // namespace emberline
