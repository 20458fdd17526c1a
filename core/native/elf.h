#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/profile.h"

namespace emberline::native {

/// What the headers of a little-endian ELF file say.
struct Elf {
  /// A PT_LOAD.
  struct Segment {
    std::uint64_t offset = 0;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    bool executable = false;
  };

  /// Absolute, so that no tool takes it for an option.
  std::filesystem::path path;
  /// Lower-case hex; empty if it has none.
  std::string build_id;
  /// The name of its separate debug file.
  std::string debug_link;
  std::vector<Segment> segments;
  /// False for a separate debug file.
  bool has_code = false;
  bool has_lines = false;
  bool is_x86 = false;
  bool is_relocatable = false;
};

/// Nothing if it is not a regular file with sound ELF headers.
std::optional<Elf> read_elf(const std::filesystem::path& path);

/// What the addresses in a mapping that has no range of its own count from.
enum class AddressBase { elf, image, file };
AddressBase address_base(const Metadata& metadata);

/// The address in the file for one that a profile recorded; nothing if that is not in its code.
std::optional<std::uint64_t> elf_address(const Elf& elf, const Mapping& mapping,
                                         std::uint64_t address, AddressBase base);

/// The `limit` of a mapping at 0 whose addresses are offsets in its file.
inline constexpr std::uint64_t kFileOffsets = std::uint64_t{1} << 48;

/// Whether a mapping ends where the file's code does, as far as the mapping tells.
bool has_same_layout(const Elf& elf, const Mapping& mapping);

/// The functions of a file's symbol tables.
class SymbolTable {
 public:
  struct Symbol {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    /// As the linker has it, without a version.
    std::string_view name;
  };

  explicit SymbolTable(const Elf& elf);
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;

  /// Null if no function covers the address.
  const Symbol* find(std::uint64_t address) const;

 private:
  std::vector<char> names_;
  std::vector<Symbol> symbols_;
};

}  // namespace emberline::native
