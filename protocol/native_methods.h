#pragma once
#include <vector>

#include "core/reports/code/disassembly.h"
#include "protocol/annotation_methods.h"
#include "protocol/query.h"

// The method that disassembles machine code. docs/native.md describes it.
namespace emberline {

EMBERLINE_OPTIONS(DisassemblyOptions, (), (pattern, key, intel_syntax))
struct DisassemblyParams : Query, DisassemblyOptions {};
EMBERLINE_STRUCT(DisassemblyParams, (Query, DisassemblyOptions), ())

EMBERLINE_STRUCT(Instruction, (Costs), (address, text))
EMBERLINE_STRUCT(InstructionRun, (), (file, line, inlined, local_file, source, instructions))
EMBERLINE_STRUCT(Routine, (Costs), (name, binary, runs))
EMBERLINE_STRUCT(Disassembly, (Summary), (routines))

struct AnnotatedDisassembly : Disassembly {
  /// The cost column. A cell's `line` numbers the instructions of all routines together, from 1.
  std::vector<Cell> cells;
};
EMBERLINE_STRUCT(AnnotatedDisassembly, (Disassembly), (cells))
EMBERLINE_REQUEST(DisassemblyMethod, "view/disassembly", DisassemblyParams,
                  Reply<AnnotatedDisassembly>);

using NativeMethods = MethodList<DisassemblyMethod>;

}  // namespace emberline
