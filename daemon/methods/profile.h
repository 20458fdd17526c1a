#pragma once
#include <functional>
#include <stop_token>

#include "daemon/state/state.h"

namespace emberline {

/// Steps 2 and 3 of a request that opens a profile (see `Router`). The outer function loads it in
/// the background, and the inner one adds it to the store.
using OpenSteps = std::function<std::function<Opened()>(const std::stop_token&)>;

/// What `profile/open` does. It must be called on the event loop.
OpenSteps open_profile(State& state, OpenParams params);

}  // namespace emberline
