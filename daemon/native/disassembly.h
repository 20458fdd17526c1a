#pragma once
#include "core/native/disassembly.h"
#include "core/source/settings.h"

namespace emberline {

class Page;
class Workspace;

/// `disassemble`, with the text of each source line that can be found from the request's folders.
Disassembly disassemble_with_source(const Analysis& analysis, const DisassemblyOptions& options,
                                    const LoadRequest& request, const PathSettings& paths);

void print_disassembly(Page& page, const Disassembly& disassembly);

/// Binds `view/disassembly`, and lets loads look for binaries in the workspace.
void bind_native_methods(Workspace& workspace);

}  // namespace emberline
