#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/profile.h"

namespace emberline::native {

enum class ObjectFormat { elf, pe, mach_o };

/// The facts from the headers of a program, library or debug file that are needed to match it with
/// a mapping and to translate addresses. The file is not kept open.
struct ObjectFile {
  /// A part that is loaded: `size` bytes at the virtual `address`. `offset` is where it is in an
  /// ELF file, and for the other formats in the loaded image. The first segment starts the image.
  struct Segment {
    std::uint64_t offset = 0;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    bool executable = false;
  };

  /// The path is absolute, so that no tool can mistake it for an option.
  std::filesystem::path path;
  ObjectFormat format = ObjectFormat::elf;
  /// In lower-case hexadecimal: the GNU build id, a Mach-O file's UUID, or a PE file's time stamp
  /// and size. It is empty if the file has none.
  std::string build_id;
  /// The GUID and age of a PE file's PDB, by which some profilers know it instead.
  std::string pdb_id;
  /// Why the PDB file that a PE file names cannot be used, as the end of a message.
  std::string pdb_fault;
  /// These two are set for a slice of a universal binary.
  std::uint64_t slice_offset = 0;
  std::string architecture;
  /// The name of the separate debug file, from `.gnu_debuglink`; empty if there is none.
  std::string debug_link;
  std::vector<Segment> segments;
  /// Whether the file holds machine code, which a separate debug file does not.
  bool has_code = false;
  /// Whether the file has a DWARF line table, or `has_pdb`.
  bool has_lines = false;
  /// Whether the PDB file of this very build is where llvm-symbolizer looks.
  bool has_pdb = false;
  bool is_x86 = false;
  /// Whether this is an object file (ET_REL), such as a kernel module, which has no segments.
  bool is_relocatable = false;
};

/// Reads a little-endian ELF file, a PE file or a 64-bit Mach-O file. The result has one element,
/// or one for each slice of a universal binary, and is empty for any other file. The file is not
/// trusted: a table that lies outside it is treated as empty.
std::vector<ObjectFile> read_objects(const std::filesystem::path& path);

/// What a recorded address means when its mapping has no address range. It depends on the profiler.
enum class AddressBase {
  virtual_,  ///< A virtual address of the file.
  image,     ///< An offset from the first segment's address (Firefox's format).
  file,      ///< An offset in the file (`perf script`).
};
AddressBase address_base(const Metadata& metadata);

/// Converts an address that the profile recorded to a virtual address of the file, as used by
/// its symbols and by the tools. Returns nothing if that is outside the executable segments. For a
/// relocatable file it returns the offset from the mapping's start, unchecked.
std::optional<std::uint64_t> virtual_address(const ObjectFile& object, const Mapping& mapping,
                                             std::uint64_t address, AddressBase base);

/// A reader whose addresses are offsets in the binary gives the mapping a `start` of 0 and this
/// `limit`. `virtual_address` then sees a mapping of the whole file.
inline constexpr std::uint64_t kFileOffsets = std::uint64_t{1} << 48;

/// Whether the mapping ends where one of the file's executable segments does, rounded up to a page
/// of 4, 16 or 64 KiB. Without a build id, a mismatch is a sign of another build. The result is
/// true if there is nothing to compare.
bool has_same_layout(const ObjectFile& object, const Mapping& mapping);

/// The functions in a file's symbol table, or in the dynamic one of a stripped ELF file. The table
/// is empty if the file cannot be read.
class SymbolTable {
 public:
  struct Symbol {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    /// The mangled name, without a version such as `@GLIBC_2.2`. It points into the `SymbolTable`.
    std::string_view name;
  };

  explicit SymbolTable(const ObjectFile& object);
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
