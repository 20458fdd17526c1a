#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/native/options.h"
#include "core/reports/row.h"
#include "core/reports/summary.h"
#include "core/symbols/demangle.h"

namespace emberline {

struct Instruction : Costs {
  /// In the binary, as its other tools number it.
  std::string address;
  std::string text;
};

/// Instructions in a row that came from one line.
struct InstructionRun {
  /// As the binary has it; empty without debug information.
  std::string file;
  std::int32_t line = 0;
  /// The functions that were inlined here, outermost first.
  std::vector<std::string> inlined;
  /// Both are absent if the file was not found.
  std::optional<std::string> local_file;
  std::optional<std::string> source;
  std::vector<Instruction> instructions;
};

/// One function of a binary's symbol table.
struct Routine : Costs {
  std::string name;
  /// The local file that was read.
  std::string binary;
  std::vector<InstructionRun> runs;
};

struct Disassembly : Summary {
  /// Heaviest first.
  std::vector<Routine> routines;
};

struct DisassemblyOptions {
  /// The functions whose name matches.
  std::string pattern;
  /// Instead of a pattern: one row of the view.
  std::optional<FrameKey> key;
  bool intel_syntax = false;
};

/// The machine code that the chosen functions ran: for an inlined function, that of the functions
/// around it. Source text is left for the caller to add. If there is no code to show, the error
/// says why. `search` and `demangle` should be those of the load.
Disassembly disassemble(const Analysis& analysis, const DisassemblyOptions& options,
                        const BinarySearch& search, DemangleMode demangle);

}  // namespace emberline
