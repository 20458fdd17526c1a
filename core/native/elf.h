#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/profile.h"

namespace emberline::native {

/// The facts from a little-endian ELF file's headers that are needed to match it with a mapping and
/// to translate addresses. The file is not kept open.
struct Elf {
  /// A loadable segment (PT_LOAD): `size` bytes at the virtual `address`, from `offset` in the
  /// file.
  struct Segment {
    std::uint64_t offset = 0;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    bool executable = false;
  };

  /// The path is absolute, so that no tool can mistake it for an option.
  std::filesystem::path path;
  /// The GNU build id in lower-case hexadecimal; empty if the file has none.
  std::string build_id;
  /// The name of the separate debug file, from `.gnu_debuglink`; empty if there is none.
  std::string debug_link;
  std::vector<Segment> segments;
  /// Whether the file holds machine code, which a separate debug file does not.
  bool has_code = false;
  /// Whether the file has a DWARF line table.
  bool has_lines = false;
  bool is_x86 = false;
  /// Whether this is an object file (ET_REL), such as a kernel module, which has no segments.
  bool is_relocatable = false;
};

/// Returns nothing unless `path` is a regular file with a little-endian ELF header of 32 or 64
/// bits. The file is not trusted: a table that lies outside it is treated as empty.
std::optional<Elf> read_elf(const std::filesystem::path& path);

/// What a recorded address means when its mapping has no address range. It depends on the profiler.
enum class AddressBase {
  elf,    ///< A virtual address of the ELF file.
  image,  ///< An offset from the first segment's address (Firefox's format).
  file,   ///< An offset in the file (`perf script`).
};
AddressBase address_base(const Metadata& metadata);

/// Converts an address that the profile recorded to a virtual address of the ELF file, as used by
/// its symbols and by the tools. Returns nothing if that is outside the executable segments. For a
/// relocatable file it returns the offset from the mapping's start, unchecked.
std::optional<std::uint64_t> elf_address(const Elf& elf, const Mapping& mapping,
                                         std::uint64_t address, AddressBase base);

/// A reader whose addresses are offsets in the binary gives the mapping a `start` of 0 and this
/// `limit`. `elf_address` then sees a mapping of the whole file.
inline constexpr std::uint64_t kFileOffsets = std::uint64_t{1} << 48;

/// Whether the mapping ends where one of the file's executable segments does, rounded up to a page
/// of 4, 16 or 64 KiB. Without a build id, a mismatch is a sign of another build. The result is
/// true if there is nothing to compare.
bool has_same_layout(const Elf& elf, const Mapping& mapping);

/// The functions in a file's `.symtab`, or in its `.dynsym` if it is stripped. The table is empty
/// if the file cannot be read.
class SymbolTable {
 public:
  struct Symbol {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    /// The mangled name, without a version such as `@GLIBC_2.2`. It points into the `SymbolTable`.
    std::string_view name;
  };

  explicit SymbolTable(const Elf& elf);
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;

  /// Returns the function that covers a virtual address of the file, or null if none does.
  const Symbol* find(std::uint64_t address) const;

 private:
  std::vector<char> names_;
  /// Sorted by address, with one symbol for each address.
  std::vector<Symbol> symbols_;
};

}  // namespace emberline::native
