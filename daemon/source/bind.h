#pragma once
#include "daemon/source/workspace.h"

namespace emberline {

/// Binds `initialize`, `source/*`, `annotations/*` and LSP's own methods, sets
/// `Services::own_files`, and reloads profiles whose files change. The workspace lives as long
/// as the router.
Workspace& bind_source_methods(Services& services);

}  // namespace emberline
