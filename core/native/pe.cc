// Reads Windows's programs and libraries, and checks their PDB files.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/native/object_formats.h"

namespace emberline::native {
namespace {
namespace pe {

constexpr std::uint32_t kSignature = 0x4550;
constexpr std::uint16_t kMachine386 = 0x14c;
constexpr std::uint16_t kMachineX64 = 0x8664;
constexpr std::uint16_t kWideHeader = 0x20b;
constexpr std::uint32_t kExecutableSection = 0x20000000;
constexpr std::uint32_t kCodeViewEntry = 2;
constexpr std::uint32_t kEmbeddedPdbEntry = 17;
constexpr std::uint32_t kMostDebugBytes = 4096;
constexpr std::uint32_t kCodeViewSignature = 0x53445352;
constexpr std::uint16_t kFunctionSymbol = 0x20;

struct Header {
  std::uint32_t signature;
  std::uint16_t machine, section_count;
  std::uint32_t time, symbols_offset, symbol_count;
  std::uint16_t optional_size, flags;
};
struct Section {
  /// A longer name is written as `/` and its offset in the table of strings.
  std::array<char, 8> name;
  std::uint32_t size, address, file_size, offset;
  std::array<std::uint32_t, 3> unused;
  std::uint32_t flags;
};
/// Addresses in the file count from the image's base.
struct Range {
  std::uint32_t address, size;
};
struct DebugEntry {
  std::uint32_t flags, time, version, type, size, address, offset;
};
struct Guid {
  std::uint32_t first;
  std::uint16_t second, third;
  std::array<unsigned char, 8> rest;

  bool operator==(const Guid&) const = default;
};
/// The PDB file's path follows it.
struct CodeView {
  std::uint32_t signature;
  Guid guid;
  std::uint32_t age;
};
#pragma pack(push, 2)
struct Symbol {
  /// A longer name is written as four zeros and its offset in the table of strings.
  std::array<char, 8> name;
  std::uint32_t offset;
  std::uint16_t section, type;
  std::uint8_t storage, further_records;
};
#pragma pack(pop)

struct Image {
  Header header{};
  std::uint64_t base = 0;
  std::uint32_t size = 0;
  Range debug{};
  std::vector<Section> sections;
};

std::optional<Image> read_image(const FileParts& file) {
  constexpr std::uint64_t kPointerToHeader = 0x3c;
  if (text_at(file.table<char>(0, 2), 0) != "MZ") return std::nullopt;
  const std::uint64_t start = file.record<std::uint32_t>(kPointerToHeader).value_or(0);
  Image image{file.record<Header>(start).value_or(Header{})};
  if (image.header.signature != kSignature) return std::nullopt;
  // These are the offsets of fields in the optional header, which has a form for 64-bit programs.
  const std::uint64_t optional = start + sizeof(Header);
  const bool is_wide = file.record<std::uint16_t>(optional) == kWideHeader;
  image.base = is_wide ? file.record<std::uint64_t>(optional + 24).value_or(0)
                       : file.record<std::uint32_t>(optional + 28).value_or(0);
  image.size = file.record<std::uint32_t>(optional + 56).value_or(0);
  image.debug = file.record<Range>(optional + (is_wide ? 160 : 144)).value_or(Range{});
  image.sections = file.table<Section>(
      optional + image.header.optional_size,
      std::min<std::size_t>(image.header.section_count, kMostSegments) * sizeof(Section));
  return image;
}

/// The table of strings follows the symbols, and starts with its own size.
std::uint64_t strings_offset(const Header& header) {
  return header.symbols_offset + header.symbol_count * std::uint64_t{sizeof(Symbol)};
}

std::vector<DebugEntry> debug_entries(const FileParts& file, const Image& image) {
  const auto section = std::ranges::find_if(image.sections, [&](const Section& one) {
    return image.debug.address - one.address < one.file_size;
  });
  if (section == image.sections.end()) return {};
  return file.table<DebugEntry>(
      std::uint64_t{section->offset} + (image.debug.address - section->address),
      std::min(image.debug.size, kMostDebugBytes));
}

/// The record that names the PDB file, and the path in it.
std::optional<std::pair<CodeView, std::string>> code_view_of(const FileParts& file,
                                                             const Image& image) {
  for (const DebugEntry& entry : debug_entries(file, image)) {
    const auto view = file.record<CodeView>(entry.offset);
    if (entry.type != kCodeViewEntry || !view || view->signature != kCodeViewSignature) continue;
    const auto record = file.table<char>(entry.offset, std::min(entry.size, kMostDebugBytes));
    return std::pair(*view, repair_utf8(text_at(record, sizeof(CodeView))));
  }
  return std::nullopt;
}

/// A PDB file is made of blocks. A directory has the number of its streams, their sizes, and then
/// the blocks of each. Stream 1 has the GUID after three words.
std::optional<Guid> guid_of_pdb(const FileParts& file) {
  constexpr std::uint64_t kBlockSizeField = 32;
  constexpr std::uint64_t kDirectoryListField = 52;
  const auto word = [&](std::uint64_t offset) -> std::uint64_t {
    return file.record<std::uint32_t>(offset).value_or(0);
  };
  const std::uint64_t block = word(kBlockSizeField);
  if (text_at(file.table<char>(0, 24), 0) != "Microsoft C/C++ MSF 7.00" || block == 0)
    return std::nullopt;
  const auto in_directory = [&](std::uint64_t index) {
    const std::uint64_t list = word(kDirectoryListField) * block;
    return word(word(list + index * 4 / block * 4) * block + index * 4 % block);
  };
  const std::uint64_t first_size = in_directory(1) == UINT32_MAX ? 0 : in_directory(1);
  const std::uint64_t first_blocks = (first_size + block - 1) / block;
  return file.record<Guid>(in_directory(1 + in_directory(0) + first_blocks) * block + 12);
}

/// Says why the PDB file that llvm-symbolizer would take cannot be used, or returns "". That tool
/// looks beside the program and then at the recorded path, and does not check what it finds.
std::string fault_of_pdb(const std::filesystem::path& program, const std::string& recorded,
                         const Guid& guid) {
  const std::string name(base_name(recorded));
  std::vector<std::filesystem::path> paths{program.parent_path() / name};
  if (platform::is_local_path(recorded)) paths.emplace_back(recorded);
  for (const std::filesystem::path& path : paths) {
    const std::optional<Guid> found = guid_of_pdb(FileParts(path));
    if (found) return *found == guid ? "" : path.string() + " is of another build";
  }
  return "put " + name + " beside it";
}

}  // namespace pe
}  // namespace

std::optional<ObjectFile> read_pe(const FileParts& file, const std::filesystem::path& path) {
  const std::optional<pe::Image> image = pe::read_image(file);
  if (!image) return std::nullopt;
  const pe::Header& header = image->header;
  ObjectFile object{
      .format = ObjectFormat::pe,
      .build_id = fmt::format("{:08x}{:x}", header.time, image->size),
      .segments = {{.address = image->base}},
      .has_code = true,
      .is_x86 = header.machine == pe::kMachineX64 || header.machine == pe::kMachine386};
  for (const pe::Section& section : image->sections) {
    object.segments.push_back({section.address, image->base + section.address, section.size,
                               (section.flags & pe::kExecutableSection) != 0});
    // MinGW and Go keep DWARF in the program.
    constexpr std::string_view kLines = ".debug_line";
    const std::string_view name = text_at(section.name, 0);
    if (!name.starts_with('/')) continue;
    const auto at = parse_integer<std::uint32_t>(name.substr(1)).value_or(0);
    const auto text = file.table<char>(pe::strings_offset(header) + at, kLines.size() + 1);
    object.has_lines |= text_at(text, 0) == kLines || text_at(text, 0) == ".zdebug_line";
  }
  if (const auto found = pe::code_view_of(file, *image)) {
    const auto& [view, recorded] = *found;
    object.pdb_id = fmt::format("{:08x}{:04x}{:04x}{:02x}{:x}", view.guid.first, view.guid.second,
                                view.guid.third, fmt::join(view.guid.rest, ""), view.age);
    if (object.has_lines || recorded.empty()) return object;
    object.pdb_fault = pe::fault_of_pdb(path, recorded, view.guid);
    object.has_lines = object.has_pdb = object.pdb_fault.empty();
  }
  return object;
}

std::vector<char> pe_embedded_pdb(const FileParts& file) {
  const std::optional<pe::Image> image = pe::read_image(file);
  if (!image) return {};
  for (const pe::DebugEntry& entry : pe::debug_entries(file, *image)) {
    if (entry.type == pe::kEmbeddedPdbEntry) return file.table<char>(entry.offset, entry.size);
  }
  return {};
}

RawSymbols pe_symbols(const FileParts& file) {
  const std::optional<pe::Image> image = pe::read_image(file);
  if (!image || image->header.symbols_offset == 0) return {};
  const pe::Header& header = image->header;
  // The symbols and the strings are read as one, since a short name is inside its symbol.
  const std::uint64_t strings = pe::strings_offset(header) - header.symbols_offset;
  RawSymbols found{file.table<char>(
      header.symbols_offset,
      strings + file.record<std::uint32_t>(pe::strings_offset(header)).value_or(0))};
  for (std::uint64_t at = 0; at < strings && !found.names.empty(); at += sizeof(pe::Symbol)) {
    pe::Symbol entry{};
    std::memcpy(&entry, &found.names[at], sizeof entry);
    std::string_view name = text_at(std::span(found.names).subspan(at, entry.name.size()), 0);
    at += entry.further_records * sizeof entry;
    if (entry.type != pe::kFunctionSymbol || entry.section == 0 ||
        entry.section > image->sections.size()) {
      continue;
    }
    const pe::Section& section = image->sections[entry.section - 1];
    if (entry.offset >= section.size) continue;
    if (name.empty()) {
      std::uint32_t offset = 0;
      std::memcpy(&offset, &entry.name[4], sizeof offset);
      name = text_at(found.names, strings + offset);
    }
    found.symbols.push_back(
        {image->base + section.address + entry.offset, section.size - entry.offset, name});
  }
  return found;
}

}  // namespace emberline::native
