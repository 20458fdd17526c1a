#pragma once
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "core/view/analysis.h"
#include "protocol/profile_methods.h"

namespace emberline {

/// One revision of an open profile. Immutable and shared, so that closing or reloading the profile
/// cannot pull it from under a request.
struct OpenProfile {
  OpenProfile(Opened description, LoadRequest load_request, std::shared_ptr<const Profile> profile,
              std::shared_ptr<Cache> cache)
      : opened(std::move(description)),
        request(std::move(load_request)),
        analyzer(std::move(profile), std::move(cache)) {}

  Opened opened;
  /// Loads it again.
  LoadRequest request;
  Analyzer analyzer;
};

using ProfilePtr = std::shared_ptr<const OpenProfile>;

/// The open profiles. Only the event loop may use it.
class ProfileStore {
 public:
  /// Called with the new revision, or with null when the profile has closed.
  using Listener = std::function<void(ProfileId, const ProfilePtr&)>;

  /// Opens a profile, or with the id of an open one replaces it with its next revision.
  ProfilePtr put(LoadRequest request, const Loaded& loaded, Info info, ProfileId id = 0);
  /// An id that is not open is an error.
  ProfilePtr get(ProfileId id) const;
  const std::map<ProfileId, ProfilePtr>& all() const { return open_; }
  void close(ProfileId id);

  void listen(Listener listener) { listeners_.push_back(std::move(listener)); }
  Cache& cache() { return *cache_; }

 private:
  std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
  std::map<ProfileId, ProfilePtr> open_;
  std::vector<Listener> listeners_;
  ProfileId last_id_ = 0;
};

}  // namespace emberline
