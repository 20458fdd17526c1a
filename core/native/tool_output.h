#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/native/object_file.h"
#include "core/tools/tool.h"

// Runs the symbolizers and disassemblers of LLVM and binutils, and parses their output.
namespace emberline::native {

/// What the user should install if no tool is found; an argument for `why_no_tool`.
inline std::string_view tool_packages(const ObjectFile& file) {
  return file.format == ObjectFormat::elf ? "LLVM or binutils" : "LLVM";
}

/// One frame as a symbolizer reports it. Whatever is unknown is empty or 0.
struct SourceFrame {
  /// The function's name, not demangled.
  std::string name;
  std::string file;
  std::int32_t line = 0;
  std::int32_t column = 0;
  /// Where the function's definition starts. Only llvm-symbolizer reports this.
  std::string start_file;
  std::int32_t start_line = 0;
};

/// The frames at one address: the function that holds the code, then each call inlined into it. The
/// chain is empty if the address has no debug information.
using InlineChain = std::vector<SourceFrame>;

/// The addr2line of a system reads only that system's format, so it is used for ELF alone.
std::optional<Tool> find_symbolizer(const ObjectFile& file, const ToolOptions& options);
/// Returns one chain for each of the file's virtual `addresses`, in order, from a single run of
/// the tool. Throws if the tool fails, times out or skips an address, or if `stop` is requested.
std::vector<InlineChain> look_up(const Tool& symbolizer, const ObjectFile& file,
                                 std::span<const std::uint64_t> addresses,
                                 const std::stop_token& stop);

struct MachineInstruction {
  std::uint64_t address = 0;
  std::string text;
};

std::optional<Tool> find_disassembler(const ToolOptions& options);
/// Disassembles `function`, and returns its instructions in the order of their addresses. `intel`
/// selects Intel syntax instead of AT&T's, and matters only for x86. Throws if the tool fails or
/// prints no instruction.
std::vector<MachineInstruction> decode(const Tool& disassembler, const ObjectFile& file,
                                       const SymbolTable::Symbol& function, bool intel,
                                       const std::stop_token& stop);

}  // namespace emberline::native
