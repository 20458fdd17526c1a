#pragma once
#include <functional>
#include <stop_token>

#include "daemon/services.h"

namespace emberline {

/// Loads off the event loop. What it gives must run on the loop, and makes the profile open.
using OpenWork = std::function<std::function<Opened()>(const std::stop_token&)>;

/// The body of `profile/open`.
OpenWork open_profile(Services& services, OpenParams params);

void bind_profile_methods(Services& services);

}  // namespace emberline
