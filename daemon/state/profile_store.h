#pragma once
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "core/view/analysis.h"
#include "daemon/operations/open.h"

namespace emberline {

/// One revision of an open profile. It is immutable and shared, so a request can go on using it
/// after the profile has been closed or reloaded.
struct OpenProfile {
  OpenProfile(Opened described, LoadedInputs loaded, std::shared_ptr<Cache> cache)
      : opened(std::move(described)),
        inputs(std::move(loaded)),
        analyzer(inputs.profile, std::move(cache)) {}

  /// What the client is told of it.
  Opened opened;
  LoadedInputs inputs;
  Analyzer analyzer;
};

using ProfilePtr = std::shared_ptr<const OpenProfile>;

/// The open profiles, and the cache that they share. Only the event loop may use it.
class ProfileStore {
 public:
  /// Is called with a profile's new revision, or with null when the profile has been closed.
  using Listener = std::function<void(ProfileId, const ProfilePtr&)>;

  /// The cache's budget is `least_cache_bytes`, or twice the size of the open profiles if more.
  explicit ProfileStore(std::size_t least_cache_bytes) : least_cache_bytes_(least_cache_bytes) {}

  /// Opens a profile. Given the id of an open one, it makes that profile's next revision instead.
  /// `info` is passed in because working it out takes too long for the event loop.
  ProfilePtr put(LoadedInputs inputs, Info info, ProfileId id = 0);
  /// These two throw if the profile is not open.
  ProfilePtr get(ProfileId id) const;
  void close(ProfileId id);
  const std::map<ProfileId, ProfilePtr>& all() const { return open_; }

  void listen(Listener listener) { listeners_.push_back(std::move(listener)); }

 private:
  void changed(ProfileId id, const ProfilePtr& profile);

  std::size_t least_cache_bytes_;
  std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
  std::map<ProfileId, ProfilePtr> open_;
  std::vector<Listener> listeners_;
  ProfileId last_id_ = 0;
};

}  // namespace emberline
