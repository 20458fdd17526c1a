#pragma once
#include <cstring>
#include <string_view>
#include <vector>

#include "core/io/file_parts.h"
#include "core/native/object_file.h"

// The readers of each system's binaries. A `read_` function returns nothing for another format, and
// leaves `ObjectFile::path` to its caller.
namespace emberline::native {

/// The functions of a file, in any order. Only ELF records their sizes. For the other formats,
/// each is given as reaching to the end of its section.
struct RawSymbols {
  /// The texts that `symbols` point into.
  std::vector<char> names;
  std::vector<SymbolTable::Symbol> symbols;
};

std::optional<ObjectFile> read_elf(const FileParts& file);
RawSymbols elf_symbols(const FileParts& file);

/// `path` is needed to look for the PDB file beside it.
std::optional<ObjectFile> read_pe(const FileParts& file, const std::filesystem::path& path);
RawSymbols pe_symbols(const FileParts& file);
/// Returns the debug entry in which a .NET assembly holds its PDB. It is empty if there is none.
std::vector<char> pe_embedded_pdb(const FileParts& file);

/// A universal binary has a slice for each architecture.
std::vector<ObjectFile> read_mach_o(const FileParts& file);
RawSymbols mach_o_symbols(const FileParts& file, std::uint64_t slice_offset);

inline constexpr std::size_t kLongestName = 1 << 16;
inline constexpr std::size_t kMostSegments = 64;

/// Returns the NUL-terminated string at `offset` of a string table, or "" if that is out of range.
inline std::string_view text_at(std::span<const char> strings, std::size_t offset) {
  if (offset >= strings.size()) return {};
  const std::size_t most = std::min(strings.size() - offset, kLongestName);
  return {&strings[offset], strnlen(&strings[offset], most)};
}

}  // namespace emberline::native
