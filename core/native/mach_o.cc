// Reads macOS's 64-bit programs, libraries and `.dSYM` files.
#include <algorithm>
#include <array>

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include "core/native/object_formats.h"

namespace emberline::native {
namespace {
namespace mach {

constexpr std::uint32_t kMagic = 0xfeedfacf;
constexpr std::uint32_t kUniversalMagic = 0xcafebabe;
/// A Java class has the same magic as a universal binary, and then its version, which is 45 or
/// more.
constexpr std::uint32_t kMostSlices = 16;
constexpr std::uint32_t kCpuX64 = 0x01000007;
constexpr std::uint32_t kSubtypeArm64e = 2;
constexpr std::uint32_t kSubtypeX64h = 8;
constexpr std::uint32_t kDebugFile = 10;
constexpr std::uint32_t kSymbolsCommand = 0x2;
constexpr std::uint32_t kSegmentCommand = 0x19;
constexpr std::uint32_t kUuidCommand = 0x1b;
constexpr std::uint32_t kMostCommands = 4096;
constexpr std::uint32_t kExecutable = 4;
constexpr std::uint32_t kSectionHasCode = 0x80000400;
/// The bits of a symbol's type that mark a debugger's entry and give the kind, and the kind that is
/// defined in a section.
constexpr std::uint8_t kSymbolKindBits = 0xee;
constexpr std::uint8_t kDefinedSymbol = 0x0e;

using Name = std::array<char, 16>;

/// Unlike all else, the table of slices is big-endian.
struct Slice {
  std::uint32_t cpu, subtype, offset, size, alignment;
};
struct Header {
  std::uint32_t magic, cpu, subtype, type, command_count, commands_size, flags, reserved;
};
struct Command {
  std::uint32_t type, size;
};
struct SegmentCommand : Command {
  Name name;
  std::uint64_t address, length, offset, file_size;
  std::uint32_t most_protection, protection, section_count, flags;
};
struct Section {
  Name name, segment;
  std::uint64_t address, size;
  std::uint32_t offset, alignment, relocations, relocation_count, flags;
  std::array<std::uint32_t, 3> reserved;
};
struct SymbolsCommand : Command {
  std::uint32_t offset, count, names_offset, names_size;
};
struct Symbol {
  std::uint32_t name;
  std::uint8_t type, section;
  std::uint16_t description;
  std::uint64_t address;
};

struct Image {
  Header header{};
  std::vector<SegmentCommand> segments;
  /// A symbol refers to these by number, from 1.
  std::vector<Section> sections;
  SymbolsCommand symbols{};
  std::vector<unsigned char> uuid;
};

std::optional<Image> read_image(const FileParts& file, std::uint64_t start) {
  constexpr std::uint32_t kMostSections = 255;
  constexpr std::uint64_t kUuidSize = 16;
  Image image{file.record<Header>(start).value_or(Header{})};
  if (image.header.magic != kMagic) return std::nullopt;
  std::uint64_t at = start + sizeof(Header);
  for (std::uint32_t i = 0; i < std::min(image.header.command_count, kMostCommands); ++i) {
    const auto command = file.record<Command>(at);
    if (!command || command->size < sizeof(Command)) break;
    if (command->type == kUuidCommand) {
      image.uuid = file.table<unsigned char>(at + sizeof(Command), kUuidSize);
    } else if (command->type == kSymbolsCommand) {
      image.symbols = file.record<SymbolsCommand>(at).value_or(SymbolsCommand{});
    } else if (command->type == kSegmentCommand && image.segments.size() < kMostSegments) {
      const SegmentCommand& segment =
          image.segments.emplace_back(file.record<SegmentCommand>(at).value_or(SegmentCommand{}));
      const auto sections = file.table<Section>(
          at + sizeof segment, std::min(segment.section_count, kMostSections) * sizeof(Section));
      image.sections.insert(image.sections.end(), sections.begin(), sections.end());
    }
    at += command->size;
  }
  return image;
}

std::vector<std::uint64_t> slice_offsets(const FileParts& file) {
  using boost::endian::big_to_native;
  const auto start = file.table<std::uint32_t>(0, 8);
  if (start.empty() || big_to_native(start[0]) != kUniversalMagic) return {0};
  std::vector<std::uint64_t> offsets;
  if (const std::uint32_t count = big_to_native(start[1]); count <= kMostSlices) {
    for (const Slice& slice : file.table<Slice>(8, count * sizeof(Slice))) {
      offsets.push_back(big_to_native(slice.offset));
    }
  }
  return offsets;
}

std::string architecture_of(const Header& header) {
  const std::uint32_t subtype = header.subtype & 0xff;
  if (header.cpu == kCpuX64) return subtype == kSubtypeX64h ? "x86_64h" : "x86_64";
  return subtype == kSubtypeArm64e ? "arm64e" : "arm64";
}

}  // namespace mach
}  // namespace

std::vector<ObjectFile> read_mach_o(const FileParts& file) {
  std::vector<ObjectFile> objects;
  for (const std::uint64_t start : mach::slice_offsets(file)) {
    const std::optional<mach::Image> image = mach::read_image(file, start);
    if (!image) continue;
    ObjectFile& object = objects.emplace_back(
        ObjectFile{.format = ObjectFormat::mach_o,
                   .build_id = fmt::format("{:02x}", fmt::join(image->uuid, "")),
                   .slice_offset = start,
                   .architecture = start == 0 ? "" : mach::architecture_of(image->header),
                   .has_code = image->header.type != mach::kDebugFile,
                   .is_x86 = image->header.cpu == mach::kCpuX64});
    for (const mach::SegmentCommand& segment : image->segments) {
      // `__PAGEZERO` only reserves the low addresses.
      if (segment.most_protection == 0) continue;
      const std::uint64_t base =
          object.segments.empty() ? segment.address : object.segments[0].address;
      object.segments.push_back({segment.address - base, segment.address, segment.length,
                                 (segment.protection & mach::kExecutable) != 0});
    }
    object.has_lines = std::ranges::any_of(image->sections, [](const mach::Section& section) {
      return text_at(section.name, 0) == "__debug_line" ||
             text_at(section.name, 0) == "__zdebug_line";
    });
  }
  return objects;
}

RawSymbols mach_o_symbols(const FileParts& file, std::uint64_t slice_offset) {
  const std::optional<mach::Image> image = mach::read_image(file, slice_offset);
  if (!image) return {};
  const mach::SymbolsCommand& table = image->symbols;
  RawSymbols found{file.table<char>(slice_offset + table.names_offset, table.names_size)};
  for (const mach::Symbol& entry :
       file.table<mach::Symbol>(slice_offset + table.offset, table.count * sizeof(mach::Symbol))) {
    if ((entry.type & mach::kSymbolKindBits) != mach::kDefinedSymbol || entry.section == 0 ||
        entry.section > image->sections.size()) {
      continue;
    }
    const mach::Section& section = image->sections[entry.section - 1];
    if ((section.flags & mach::kSectionHasCode) == 0 ||
        entry.address - section.address >= section.size) {
      continue;
    }
    // The compiler puts an underscore before every name of C and C++.
    const std::string_view name = text_at(found.names, entry.name);
    found.symbols.push_back({entry.address, section.address + section.size - entry.address,
                             name.substr(name.starts_with('_') ? 1 : 0)});
  }
  return found;
}

}  // namespace emberline::native
