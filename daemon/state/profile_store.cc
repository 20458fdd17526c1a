#include "daemon/state/profile_store.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/platform/memory.h"

namespace emberline {
namespace {

/// A profile's small blocks would otherwise stay with the allocator for as long as the daemon runs.
void delete_and_release_memory(const OpenProfile* profile) {
  delete profile;
  platform::release_free_memory();
}

}  // namespace

ProfilePtr ProfileStore::put(LoadedInputs inputs, Info info, ProfileId id) {
  const std::uint32_t revision = id == 0 ? 1 : get(id)->opened.revision + 1;
  if (id == 0) id = ++last_id_;
  Opened opened{std::move(info), {revision}, id};
  for (const auto& path : inputs.request.sources) opened.sources.push_back(path.string());
  for (const auto& path : inputs.request.base) opened.base.push_back(path.string());
  opened.warnings = texts_of(inputs.warnings);
  opened.missing_binaries = inputs.missing_binaries;
  ProfilePtr profile(new OpenProfile(std::move(opened), std::move(inputs), cache_),
                     delete_and_release_memory);
  open_[id] = profile;
  changed(id, profile);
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
  // Held until the listeners have let go of their parts, so that those are released with it.
  const ProfilePtr closing = get(id);
  open_.erase(id);
  changed(id, nullptr);
}

void ProfileStore::changed(ProfileId id, const ProfilePtr& profile) {
  // What one view of a profile caches is about as large as the profile.
  std::size_t bytes = 0;
  for (const auto& [open_id, open] : open_) bytes += open->analyzer.profile().bytes();
  cache_->set_budget(std::max(least_cache_bytes_, 2 * bytes));
  for (const Listener& listener : listeners_) listener(id, profile);
}

}  // namespace emberline
