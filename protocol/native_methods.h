#pragma once
#include <vector>

#include "core/reports/code/disassembly.h"
#include "protocol/annotation_methods.h"
#include "protocol/lsp.h"
#include "protocol/query.h"

// Disassembling machine code, and fetching its symbols. docs/native.md describes both.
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

struct FetchSymbolsParams : ProfileParams {
  std::optional<ProgressToken> work_done_token;
};
EMBERLINE_STRUCT(FetchSymbolsParams, (ProfileParams), (work_done_token))
/// New binaries are announced by `profile/changed`, and new source files by `source/changed`.
struct FetchedSymbols {
  /// How many files were fetched.
  std::uint32_t binaries = 0;
  std::uint32_t sources = 0;
  std::vector<std::string> warnings;
};
EMBERLINE_STRUCT(FetchedSymbols, (), (binaries, sources, warnings))
EMBERLINE_REQUEST(FetchSymbolsMethod, "symbols/fetch", FetchSymbolsParams, FetchedSymbols);

using NativeMethods = MethodList<DisassemblyMethod, FetchSymbolsMethod>;

}  // namespace emberline
