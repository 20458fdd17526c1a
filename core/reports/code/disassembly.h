#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/native/options.h"
#include "core/reports/row.h"
#include "core/reports/summary.h"
#include "core/symbols/demangle.h"

// Machine code annotated with costs, like pprof's `disasm`.
namespace emberline {

struct Instruction : Costs {
  /// The address in hexadecimal, as objdump shows it for the binary (not the run-time address).
  std::string address;
  std::string text;
};

/// Consecutive instructions that were compiled from the same source line.
struct InstructionRun {
  /// The path in the binary's debug information, or empty if there is none.
  std::string file;
  std::int32_t line = 0;
  /// The functions that were inlined here, outermost first.
  std::vector<std::string> inlined;
  /// `add_source_lines` sets the local file and the text of `line`, if it finds them.
  std::optional<std::string> local_file;
  std::optional<std::string> source;
  std::vector<Instruction> instructions;
};

/// One function of a binary's symbol table, including the code that was inlined into it.
struct Routine : Costs {
  std::string name;
  /// The path of the local binary that was disassembled.
  std::string binary;
  std::vector<InstructionRun> runs;
};

struct Disassembly : Summary {
  /// Sorted by self cost and then by total cost, largest first.
  std::vector<Routine> routines;
};

struct DisassemblyOptions {
  /// A regular expression that chooses functions by name.
  std::string pattern;
  /// If set, chooses this one row of the view instead of matching `pattern`.
  std::optional<FrameKey> key;
  bool intel_syntax = false;
};

/// Disassembles the routines in which the chosen functions have a cost, at most 50 of them. For an
/// inlined function, these are the routines that it was inlined into. Call `add_source_lines` to
/// add source text. Pass the `search` and `demangle` that the profile was loaded with.
///
/// Runs external tools. Throws an `Error` that says why if there is no code to show. If only some
/// of the code is missing, the result has a warning instead.
Disassembly disassemble(const Analysis& analysis, const DisassemblyOptions& options,
                        const BinarySearch& search, DemangleMode demangle);

}  // namespace emberline
