#include "core/native/tool_output.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/lines.h"

namespace emberline::native {
namespace {

constexpr std::size_t kLongestChain = 256;

/// Runs the tool and calls `visit` with each line of its output. Throws afterwards if it failed.
template <class Visit>
void for_each_line(const Tool& tool, const std::vector<std::string>& arguments,
                   std::string_view input, const std::stop_token& stop, Visit visit) {
  Input in(std::make_unique<ToolRun>(tool, arguments, std::string(input), stop), stop);
  Lines lines(in);
  for (std::string_view line; lines.next(line);) visit(line);
  if (!in.damage().empty()) throw bad_input(in.damage());
}

std::int32_t number_in(std::string_view text) {
  return std::max(parse_integer<std::int32_t>(text).value_or(0), 0);
}

/// Both symbolizers print `??` for what they do not know.
std::string unless_unknown(std::string_view text) { return std::string(text == "??" ? "" : text); }

/// Parses one line of `llvm-symbolizer --verbose`. A line that is not indented names a function and
/// starts a frame. The indented `Key: value` lines after it describe that frame.
void add_llvm_line(std::string_view line, InlineChain& chain) {
  if (!line.starts_with("  ")) {
    if (!line.empty()) chain.push_back({unless_unknown(line)});
    return;
  }
  const std::size_t colon = line.find(": ");
  if (chain.empty() || colon == line.npos) return;
  const std::string_view key = trim(line.substr(0, colon));
  const std::string_view value = line.substr(colon + 2);
  SourceFrame& frame = chain.back();
  if (key == "Filename") frame.file = unless_unknown(value);
  if (key == "Line") frame.line = number_in(value);
  if (key == "Column") frame.column = number_in(value);
  if (key == "Function start filename") frame.start_file = unless_unknown(value);
  if (key == "Function start line") frame.start_line = number_in(value);
}

/// Parses addr2line's `file:line`, which may be followed by ` (discriminator N)`.
void set_gnu_place(std::string_view line, SourceFrame& frame) {
  line = line.substr(0, line.rfind(" (discriminator "));
  const std::size_t colon = line.rfind(':');
  frame.file = unless_unknown(line.substr(0, colon));
  frame.line = number_in(line.substr(colon + 1));
}

/// Pads an instruction's mnemonic so that the operands line up, whichever tool printed it.
std::string aligned(std::string_view text) {
  const std::size_t gap = std::min(text.find_first_of(" \t"), text.size());
  std::string operands(trim(text.substr(gap)));
  std::ranges::replace(operands, '\t', ' ');
  return repair_utf8(trim(fmt::format("{:7} {}", text.substr(0, gap), operands)));
}

}  // namespace

std::optional<Tool> find_symbolizer(const ObjectFile& file, const ToolOptions& options) {
  if (file.format != ObjectFormat::elf) return find_tool({"llvm-symbolizer"}, options);
  return find_tool({"llvm-symbolizer", "addr2line"}, options);
}

std::vector<InlineChain> look_up(const Tool& symbolizer, const ObjectFile& file,
                                 std::span<const std::uint64_t> addresses,
                                 const std::stop_token& stop) {
  const bool is_llvm = symbolizer.is_llvm();
  // The first time that addr2line meets an inlined C++ function with no linkage name, it gives the
  // name of the function around it. Its second answer is right.
  const std::size_t repeats = is_llvm ? 1 : 2;
  std::string input;
  for (std::size_t i = 0; i < addresses.size() * repeats; ++i) {
    input.append(hex(addresses[i / repeats])).append("\n");
  }
  std::vector<std::string> arguments{"-a", "-i", "-f", "-e", file.path.string()};
  if (is_llvm) {
    arguments = {"--addresses", "--inlines", "--verbose", "--no-demangle",
                 "--obj=" + file.path.string()};
    if (!file.architecture.empty()) arguments.push_back("--default-arch=" + file.architecture);
    // A PDB file's short names have their scopes, and its long ones are mangled in Microsoft's way.
    if (file.has_pdb) arguments.emplace_back("--functions=short");
  }

  // Both tools echo each address and then print its frames, innermost first. addr2line takes two
  // lines for a frame: the name, and then the file and line.
  std::vector<InlineChain> chains(addresses.size());
  std::size_t answered = 0;
  bool place_follows = false;
  InlineChain* chain = nullptr;
  for_each_line(symbolizer, arguments, input, stop, [&](std::string_view line) {
    if (line.starts_with("0x") && answered < addresses.size() * repeats &&
        parse_integer<std::uint64_t>(line.substr(2), 16) == addresses[answered / repeats]) {
      chain = &chains[answered++ / repeats];
      chain->clear();
      place_follows = false;
    } else if (chain == nullptr || chain->size() > kLongestChain) {
      return;
    } else if (is_llvm) {
      add_llvm_line(line, *chain);
    } else if (std::exchange(place_follows, !place_follows)) {
      set_gnu_place(line, chain->back());
    } else {
      chain->push_back({unless_unknown(line)});
    }
  });
  if (answered != addresses.size() * repeats) {
    throw bad_input(symbolizer.name + " did not answer for every address");
  }
  for (InlineChain& found : chains) {
    // Without debug information the tools guess from the nearest symbol, however far that is.
    if (found.size() == 1 && found[0].line == 0 && found[0].start_line == 0) found.clear();
    std::ranges::reverse(found);
  }
  return chains;
}

std::optional<Tool> find_disassembler(const ToolOptions& options) {
  return find_tool({"llvm-objdump", "objdump"}, options);
}

std::vector<MachineInstruction> decode(const Tool& disassembler, const ObjectFile& file,
                                       const SymbolTable::Symbol& function, bool intel,
                                       const std::stop_token& stop) {
  std::vector<std::string> arguments{"--disassemble", "--demangle", "--no-show-raw-insn",
                                     "--start-address=" + hex(function.address),
                                     "--stop-address=" + hex(function.address + function.size)};
  if (disassembler.is_llvm()) arguments.emplace_back("--print-imm-hex");
  if (intel && file.is_x86) {
    arguments.emplace_back(disassembler.is_llvm() ? "--x86-asm-syntax=intel" : "-Mintel");
  }
  if (!file.architecture.empty()) arguments.push_back("--arch=" + file.architecture);
  arguments.push_back(file.path.string());

  std::vector<MachineInstruction> instructions;
  for_each_line(disassembler, arguments, {}, stop, [&](std::string_view line) {
    // Instructions look like `  1122: addq $0x1, %rdi`. Headers and labels are skipped.
    const std::size_t colon = line.find(':');
    const auto address = parse_integer<std::uint64_t>(trim(line.substr(0, colon)), 16);
    if (colon == line.npos || !address || *address - function.address >= function.size) return;
    if (!instructions.empty() && *address <= instructions.back().address) return;
    instructions.push_back({*address, aligned(trim(line.substr(colon + 1)))});
  });
  if (instructions.empty()) {
    throw bad_input(disassembler.name + " printed no instructions for " + file.path.string());
  }
  return instructions;
}

}  // namespace emberline::native
