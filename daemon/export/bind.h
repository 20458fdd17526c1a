#pragma once

namespace emberline {

class Workspace;

/// Binds `view/export`.
void bind_export_methods(Workspace& workspace);

}  // namespace emberline
