#pragma once
#include "daemon/source/workspace.h"

namespace emberline {

/// Binds what makes the daemon a language server: `initialize`, settings, documents, inlay hints,
/// hover, code lenses and commands.
void bind_editor_methods(Workspace& workspace);

}  // namespace emberline
