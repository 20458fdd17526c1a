#include "daemon/source/reload.h"

#include <algorithm>
#include <csignal>

#include <fcntl.h>
#include <unistd.h>

#include "core/source/text_file.h"
#include "daemon/log.h"
#include "protocol/source_methods.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Polling works on every file system, and through the renames by which files are replaced.
constexpr std::chrono::milliseconds kInterval{300};
/// A writer that has been silent for this many polls may never close the file.
constexpr int kPatience = 100;

using Stamps = std::vector<std::optional<FileStamp>>;

std::vector<fs::path> inputs_of(const LoadRequest& request) {
  std::vector<fs::path> inputs = request.sources;
  inputs.insert(inputs.end(), request.base.begin(), request.base.end());
  return inputs;
}

Stamps stamps_of(const LoadRequest& request) {
  Stamps stamps;
  for (const fs::path& file : inputs_of(request)) stamps.push_back(stamp_of(file));
  return stamps;
}

/// Half of a text profile is often a valid one, so only this tells that more is to come.
bool has_writer([[maybe_unused]] const fs::path& file) {
#ifdef F_SETLEASE
  const int descriptor = open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  // Linux refuses a read lease while there is a writer. The signal that would tell us of a new one
  // is changed to one that is ignored.
  const bool refused = fcntl(descriptor, F_SETSIG, SIGURG) == 0 &&
                       fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  close(descriptor);
  return refused;
#else
  return false;
#endif
}

/// The first warning that part of the input is not there.
const std::string* find_loss(const std::vector<std::string>& warnings) {
  const auto loss = std::ranges::find_if(warnings, [](const std::string& warning) {
    return warning.starts_with("left out ") || warning.ends_with(" missing") ||
           warning.find("cut short") != std::string::npos;
  });
  return loss == warnings.end() ? nullptr : &*loss;
}

class Reloader : public std::enable_shared_from_this<Reloader> {
 public:
  explicit Reloader(Services& services) : services_(services) {}

  void profile_changed(ProfileId id, const ProfilePtr& profile) {
    if (!profile) {
      watched_.erase(id);
    } else if (!watched_.contains(id)) {
      const Stamps stamps = stamps_of(profile->request);
      watched_[id] = {stamps, stamps};
      schedule();
    }
  }

 private:
  struct Watch {
    /// At the last attempt to load.
    Stamps tried;
    /// At the last poll.
    Stamps seen;
    int quiet_polls = 0;
    bool loading = false;
  };

  void schedule() {
    if (scheduled_ || watched_.empty()) return;
    scheduled_ = true;
    services_.server.post([self = shared_from_this()] { self->poll(); }, kInterval);
  }

  void poll() {
    scheduled_ = false;
    schedule();
    for (auto& [id, watch] : watched_) {
      const ProfilePtr profile = services_.profiles.get(id);
      const Stamps stamps = stamps_of(profile->request);
      watch.quiet_polls = stamps == watch.seen ? std::min(watch.quiet_polls + 1, kPatience) : 0;
      watch.seen = stamps;
      const bool all_there = std::ranges::count(stamps, std::optional<FileStamp>()) <=
                             std::ranges::count(watch.tried, std::optional<FileStamp>());
      if (watch.loading || watch.quiet_polls == 0 || stamps == watch.tried || !all_there) continue;
      if (watch.quiet_polls < kPatience &&
          std::ranges::any_of(inputs_of(profile->request), has_writer)) {
        continue;
      }
      watch.tried = stamps;
      watch.loading = true;
      services_.server.spawn(Lane::load,
                             std::bind_front(&Reloader::reload, shared_from_this(), profile));
    }
  }

  /// Off the event loop.
  void reload(const ProfilePtr& old, const std::stop_token& stop) {
    const ProfileId id = old->opened.profile;
    LoadRequest request = old->request;
    request.progress = nullptr;
    std::function<void()> outcome;
    try {
      const Loaded loaded = load(request, stop);
      const std::string* loss = find_loss(loaded.warnings);
      if (loss != nullptr && find_loss(old->opened.warnings) == nullptr) throw bad_input(*loss);
      outcome = [this, id, request, loaded, described = info(*loaded.profile)] {
        const ProfilePtr profile = services_.profiles.put(request, loaded, described, id);
        services_.server.notify<ProfileChanged>(profile->opened);
      };
    } catch (const std::exception& error) {
      outcome = [this, id, message = std::string(error.what())] {
        log::warn("not reloaded: " + message);
        services_.server.notify<ReloadFailed>({{id}, message});
      };
    }
    services_.server.post([self = shared_from_this(), id, request, outcome] {
      const auto watch = self->watched_.find(id);
      if (watch == self->watched_.end()) return;
      watch->second.loading = false;
      // What was read while it changed again is worth nothing; a later poll starts over.
      if (stamps_of(request) == watch->second.tried) outcome();
    });
  }

  Services& services_;
  std::map<ProfileId, Watch> watched_;
  bool scheduled_ = false;
};

}  // namespace

void reload_changed_profiles(Services& services) {
  services.profiles.listen(
      std::bind_front(&Reloader::profile_changed, std::make_shared<Reloader>(services)));
}

}  // namespace emberline
