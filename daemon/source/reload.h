#pragma once
#include "daemon/services.h"

namespace emberline {

/// Watches the files of open profiles, and gives a profile its next revision when they have been
/// written again. One that is still being written, or was cut short, leaves the last revision.
void reload_changed_profiles(Services& services);

}  // namespace emberline
