#include "daemon/profiles.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/base/error.h"

namespace emberline {
namespace {

/// Small blocks would otherwise stay with the allocator for as long as the daemon runs.
void delete_and_give_back(const OpenProfile* profile) {
  delete profile;
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

ProfilePtr ProfileStore::put(LoadRequest request, const Loaded& loaded, Info info, ProfileId id) {
  const std::uint32_t revision = id == 0 ? 1 : get(id)->opened.revision + 1;
  if (id == 0) id = ++last_id_;
  Opened opened{std::move(info), {revision}, id};
  opened.sources.assign(request.sources.begin(), request.sources.end());
  opened.base.assign(request.base.begin(), request.base.end());
  opened.warnings = loaded.warnings;
  opened.missing_binaries = loaded.missing_binaries;
  // It belongs to the request that has just ended.
  request.progress = nullptr;
  ProfilePtr profile(new OpenProfile(std::move(opened), std::move(request), loaded.profile, cache_),
                     delete_and_give_back);
  open_[id] = profile;
  for (const Listener& listener : listeners_) listener(id, profile);
  return profile;
}

ProfilePtr ProfileStore::get(ProfileId id) const {
  const auto found = open_.find(id);
  if (found == open_.end()) {
    throw Error(ErrorKind::unknown_profile, "profile " + std::to_string(id) + " is not open",
                "profile");
  }
  return found->second;
}

void ProfileStore::close(ProfileId id) {
  const ProfilePtr closing = get(id);
  open_.erase(id);
  for (const Listener& listener : listeners_) listener(id, nullptr);
}

}  // namespace emberline
