#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/native/elf.h"
#include "core/tools/tool.h"

// What the symbolizers and disassemblers of LLVM and binutils are asked, and what they answer.
namespace emberline::native {

inline constexpr std::string_view kToolPackages = "LLVM or binutils";

struct SourceFrame {
  /// As the linker has it.
  std::string name;
  std::string file;
  std::int32_t line = 0;
  std::int32_t column = 0;
  /// Where the function starts; only llvm-symbolizer tells.
  std::string start_file;
  std::int32_t start_line = 0;
};

/// The calls that were inlined at an address, outermost first; empty without debug information.
using InlineChain = std::vector<SourceFrame>;

std::optional<Tool> find_symbolizer(const ToolOptions& options);
/// One process answers for all the addresses, in their order.
std::vector<InlineChain> look_up(const Tool& symbolizer, const Elf& file,
                                 std::span<const std::uint64_t> addresses,
                                 const std::stop_token& stop);

struct MachineInstruction {
  std::uint64_t address = 0;
  std::string text;
};

std::optional<Tool> find_disassembler(const ToolOptions& options);
/// In the order of their addresses. `intel` matters only for x86.
std::vector<MachineInstruction> decode(const Tool& disassembler, const Elf& file,
                                       const SymbolTable::Symbol& function, bool intel,
                                       const std::stop_token& stop);

}  // namespace emberline::native
