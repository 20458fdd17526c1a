#include "daemon/state/reloader.h"

#include <algorithm>

#include "core/platform/files.h"
#include "daemon/rpc/log.h"
#include "protocol/source_methods.h"

namespace emberline {
namespace {

/// We poll because that works on every file system, and when a file is replaced by a rename.
constexpr std::chrono::milliseconds kPollInterval{300};
/// A writer that has been silent for this many polls may never close its file, so we stop waiting.
constexpr int kMostPollsForAWriter = 100;
/// A profile with more inputs than this is looked at less often, so that idling costs no more.
constexpr std::size_t kMostInputsInAPoll = 500;

/// The first warning that part of an input is not there, or null.
const Warning* find_incomplete(const Loaded& loaded) {
  const auto found = std::ranges::find(loaded.warnings, Warning::Kind::incomplete, &Warning::kind);
  return found == loaded.warnings.end() ? nullptr : &*found;
}

std::ptrdiff_t count_missing(const InputStamps& stamps) {
  return std::ranges::count(stamps, std::optional<FileStamp>());
}

}  // namespace

Reloader::Reloader(Server& server, ProfileStore& profiles, const Workspace& workspace)
    : server_(server), profiles_(profiles), workspace_(workspace) {
  profiles.listen(std::bind_front(&Reloader::profile_changed, this));
}

void Reloader::profile_changed(ProfileId id, const ProfilePtr& profile) {
  if (profile && !profile->inputs.request.read_limit) {
    watched_[id] = {profile->inputs.stamps, profile->inputs.stamps, profile->inputs.request};
    schedule_poll();
  } else {
    watched_.erase(id);
  }
}

void Reloader::schedule_poll() {
  if (poll_is_scheduled_ || watched_.empty()) return;
  poll_is_scheduled_ = true;
  server_.post_after(kPollInterval, [this] { poll(); });
}

void Reloader::poll() {
  poll_is_scheduled_ = false;
  schedule_poll();
  ++polls_;
  for (auto& [id, watch] : watched_) {
    if (polls_ % (watch.seen.size() / kMostInputsInAPoll + 1) != 0) continue;
    const ProfilePtr profile = profiles_.get(id);
    const InputStamps stamps = stamps_of(profile->inputs.request);
    watch.quiet_polls =
        stamps == watch.seen ? std::min(watch.quiet_polls + 1, kMostPollsForAWriter) : 0;
    watch.seen = stamps;
    const bool has_new_paths =
        profile->inputs.depends_on_paths && !workspace_.has_paths_of(watch.request);
    if (watch.loading || (stamps == watch.tried && !has_new_paths)) continue;
    if (watch.quiet_polls == 0 || count_missing(stamps) > count_missing(watch.tried)) continue;
    // Half of a text profile is often a valid profile, so only its writer shows that more will
    // come.
    if (watch.quiet_polls < kMostPollsForAWriter &&
        std::ranges::any_of(profile->inputs.request.inputs(), platform::is_open_for_writing)) {
      continue;
    }
    watch.tried = stamps;
    watch.request.folders = workspace_.folders();
    watch.request.paths = workspace_.settings();
    watch.loading = true;
    server_.spawn(std::bind_front(&Reloader::reload, this, profile, watch.request));
  }
}

void Reloader::reload(const ProfilePtr& old, const LoadRequest& request,
                      const std::stop_token& stop) {
  const ProfileId id = old->opened.profile;
  std::function<void()> report;
  try {
    const LoadedInputs inputs = load_inputs(request, stop);
    const Warning* incomplete = find_incomplete(inputs);
    if (incomplete != nullptr && find_incomplete(old->inputs) == nullptr) {
      throw bad_input(incomplete->text);
    }
    report = [this, id, inputs, described = info(*inputs.profile)] {
      server_.notify<ProfileChanged>(profiles_.put(inputs, described, id)->opened);
    };
  } catch (const std::exception& error) {
    report = [this, id, message = std::string(error.what())] {
      log::warn("not reloaded: " + message);
      server_.notify<ReloadFailed>({{id}, message});
    };
  }
  server_.post([this, id, request, report] {
    const auto watch = watched_.find(id);
    if (watch == watched_.end()) return;
    watch->second.loading = false;
    // If an input changed again while it was read, the result is dropped and a later poll retries.
    if (stamps_of(request) == watch->second.tried) report();
  });
}

}  // namespace emberline
