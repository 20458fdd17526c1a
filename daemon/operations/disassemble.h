#pragma once
#include "core/load/load.h"
#include "core/reports/code/disassembly_text.h"
#include "core/view/analysis.h"

namespace emberline {

/// The machine code of some functions with their source lines, from the binaries and the workspace
/// of the `request` that loaded the profile.
inline Disassembly disassemble_with_source(const Analysis& analysis,
                                           const DisassemblyOptions& options,
                                           const LoadRequest& request, const PathSettings& paths) {
  Disassembly code =
      disassemble(analysis, options, request.binary_search(), request.options.demangle);
  add_source_lines(code, request.folders, paths, analysis.stop());
  return code;
}

}  // namespace emberline
