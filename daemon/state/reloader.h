#pragma once
#include <map>
#include <stop_token>

#include "daemon/rpc/server.h"
#include "daemon/state/profile_store.h"
#include "daemon/state/workspace.h"

namespace emberline {

/// Watches the inputs of the open profiles, and gives a profile its next revision when they have
/// been written again. If an input is still being written, or turns out to be incomplete, the last
/// revision stays. A profile whose scripts were looked for in the workspace is also read again when
/// the folders or path settings change, as they may now lead to a source map. Only the event loop
/// may use it.
class Reloader {
 public:
  Reloader(Server& server, ProfileStore& profiles, const Workspace& workspace);
  Reloader(const Reloader&) = delete;
  Reloader& operator=(const Reloader&) = delete;

 private:
  struct Watch {
    /// The inputs as they were when the last load began, whether or not it succeeded.
    InputStamps tried;
    /// The inputs as they were at the last poll.
    InputStamps seen;
    /// The request of the last load, whether or not it succeeded.
    LoadRequest request;
    /// For how many polls in a row they have not changed.
    int quiet_polls = 0;
    bool loading = false;
  };

  void profile_changed(ProfileId id, const ProfilePtr& profile);
  void schedule_poll();
  void poll();
  /// Runs in the background.
  void reload(const ProfilePtr& old, const LoadRequest& request, const std::stop_token& stop);

  Server& server_;
  ProfileStore& profiles_;
  const Workspace& workspace_;
  std::map<ProfileId, Watch> watched_;
  bool poll_is_scheduled_ = false;
  std::uint64_t polls_ = 0;
};

}  // namespace emberline
