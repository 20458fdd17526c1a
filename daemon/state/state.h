#pragma once
#include <cstddef>

#include "daemon/rpc/server.h"
#include "daemon/state/profile_store.h"
#include "daemon/state/reloader.h"
#include "daemon/state/workspace.h"

namespace emberline {

/// Everything that the daemon remembers between requests. Only the event loop may use it, and it
/// must outlive the server's tasks.
struct State {
  State(Server& serving, Limits load_limits, std::size_t least_cache_bytes)
      : server(serving), limits(std::move(load_limits)), profiles(least_cache_bytes) {}

  Server& server;
  Limits limits;
  ProfileStore profiles;
  Workspace workspace{server, profiles};
  Reloader reloader{server, profiles, workspace};
};

}  // namespace emberline
