#pragma once
#include <array>
#include <cstdint>

// The records of an ELF file, from the System V ABI. Only Linux has them in a header of its own.
namespace emberline::native::elf {

inline constexpr std::uint16_t kRelocatable = 1;
inline constexpr std::uint16_t kMachine386 = 3;
inline constexpr std::uint16_t kMachineX64 = 62;
inline constexpr std::uint32_t kLoadSegment = 1;
inline constexpr std::uint32_t kNoteSegment = 4;
inline constexpr std::uint32_t kExecutableSegment = 1;
inline constexpr std::uint32_t kContentSection = 1;
inline constexpr std::uint32_t kSymbolSection = 2;
inline constexpr std::uint32_t kNoteSection = 7;
inline constexpr std::uint32_t kDynamicSymbolSection = 11;
inline constexpr std::uint32_t kExecutableSection = 4;
inline constexpr std::uint32_t kBuildIdNote = 3;
inline constexpr int kFunctionSymbol = 2;
inline constexpr int kIndirectFunctionSymbol = 10;

/// `Word` is as wide as an address.
template <class Word>
struct FileHeader {
  std::array<char, 16> identity;
  std::uint16_t type, machine;
  std::uint32_t version;
  Word entry, segments_offset, sections_offset;
  std::uint32_t flags;
  std::uint16_t size, segment_size, segment_count, section_size, section_count, names_section;
};

template <class Word>
struct SectionHeader {
  std::uint32_t name, type;
  Word flags, address, offset, size;
  std::uint32_t link, info;
  Word alignment, entry_size;
};

struct NoteHeader {
  std::uint32_t name_size, content_size, type;
};

struct Layout32 {
  using Header = FileHeader<std::uint32_t>;
  using Section = SectionHeader<std::uint32_t>;
  struct Segment {
    std::uint32_t type, offset, address, physical_address, file_size, size, flags, alignment;
  };
  struct Symbol {
    std::uint32_t name, address, size;
    std::uint8_t info, other;
    std::uint16_t section;
  };
};

struct Layout64 {
  using Header = FileHeader<std::uint64_t>;
  using Section = SectionHeader<std::uint64_t>;
  struct Segment {
    std::uint32_t type, flags;
    std::uint64_t offset, address, physical_address, file_size, size, alignment;
  };
  struct Symbol {
    std::uint32_t name;
    std::uint8_t info, other;
    std::uint16_t section;
    std::uint64_t address, size;
  };
};

}  // namespace emberline::native::elf
