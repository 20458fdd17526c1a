#include <algorithm>

#include <fmt/format.h>

#include "core/native/elf_layout.h"
#include "core/native/object_formats.h"

namespace emberline::native {
namespace {

/// The most bytes of notes that are read from one file in search of its build id.
constexpr std::uint64_t kMostNotes = 1 << 20;

/// Calls `visit(layout, header, sections)` if this is a little-endian ELF file.
template <class Visit>
void visit_elf(const FileParts& file, Visit visit) {
  const auto as = [&]<class Layout>(Layout layout) {
    using Section = typename Layout::Section;
    if (const auto header = file.record<typename Layout::Header>(0)) {
      visit(layout, *header,
            file.table<Section>(header->sections_offset, header->section_count * sizeof(Section)));
    }
  };
  // After the magic come the width, which is 1 for 32 bits, and the byte order.
  const std::vector<char> start = file.table<char>(0, 6);
  if (text_at(start, 0) == "\177ELF\1\1") as(elf::Layout32{});
  if (text_at(start, 0) == "\177ELF\2\1") as(elf::Layout64{});
}

/// Returns the GNU build id among `notes`, or "". Each note is a header, a name and its content,
/// the latter two padded to 4 bytes.
std::string build_id_in(const std::vector<char>& notes) {
  const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
  for (std::uint64_t at = 0; at + sizeof(elf::NoteHeader) <= notes.size();) {
    elf::NoteHeader note{};
    std::memcpy(&note, &notes[at], sizeof(note));
    const std::uint64_t content = at + sizeof(note) + padded(note.name_size);
    if (content + note.content_size > notes.size()) break;
    if (note.type == elf::kBuildIdNote && text_at(notes, at + sizeof(note)) == "GNU") {
      const auto* id = reinterpret_cast<const unsigned char*>(notes.data() + content);
      return fmt::format("{:02x}", fmt::join(id, id + note.content_size, ""));
    }
    at = content + padded(note.content_size);
  }
  return {};
}

}  // namespace

std::optional<ObjectFile> read_elf(const FileParts& file) {
  std::optional<ObjectFile> found;
  visit_elf(file, [&]<class Layout>(Layout, const auto& header, const auto& sections) {
    ObjectFile& object = found.emplace();
    object.is_x86 = header.machine == elf::kMachineX64 || header.machine == elf::kMachine386;
    object.is_relocatable = header.type == elf::kRelocatable;
    std::uint64_t notes_left = kMostNotes;
    const auto read_notes = [&](std::uint64_t offset, std::uint64_t size) {
      if (!object.build_id.empty() || size > notes_left) return;
      notes_left -= size;
      object.build_id = build_id_in(file.table<char>(offset, size));
    };
    std::vector<char> names;
    if (header.names_section < sections.size()) {
      const auto& table = sections[header.names_section];
      names = file.table<char>(table.offset, table.size);
    }
    // A file stripped of its section headers cannot be a debug file, so it is taken to have code.
    object.has_code = sections.empty();
    for (const auto& section : sections) {
      const std::string_view name = text_at(names, section.name);
      object.has_code |=
          (section.flags & elf::kExecutableSection) != 0 && section.type == elf::kContentSection;
      object.has_lines |= name == ".debug_line" || name == ".zdebug_line";
      if (section.type == elf::kNoteSection) read_notes(section.offset, section.size);
      if (name == ".gnu_debuglink" && section.size <= kLongestName && object.debug_link.empty()) {
        object.debug_link = text_at(file.table<char>(section.offset, section.size), 0);
      }
    }
    using Segment = typename Layout::Segment;
    for (const auto& part :
         file.table<Segment>(header.segments_offset, header.segment_count * sizeof(Segment))) {
      if (part.type == elf::kNoteSegment) read_notes(part.offset, part.file_size);
      if (part.type != elf::kLoadSegment || object.segments.size() == kMostSegments) continue;
      object.segments.push_back(
          {part.offset, part.address, part.size, (part.flags & elf::kExecutableSegment) != 0});
    }
  });
  return found;
}

RawSymbols elf_symbols(const FileParts& file) {
  RawSymbols found;
  visit_elf(file, [&]<class Layout>(Layout, const auto& /*header*/, const auto& sections) {
    const auto of_type = [&](std::uint32_t type) {
      return std::ranges::find(sections, type, &Layout::Section::type);
    };
    auto table = of_type(elf::kSymbolSection);
    if (table == sections.end()) table = of_type(elf::kDynamicSymbolSection);
    if (table == sections.end() || table->link >= sections.size()) return;
    found.names = file.table<char>(sections[table->link].offset, sections[table->link].size);
    for (const auto& entry : file.table<typename Layout::Symbol>(table->offset, table->size)) {
      const int type = entry.info & 0xf;
      const bool is_function = type == elf::kFunctionSymbol || type == elf::kIndirectFunctionSymbol;
      if (!is_function || entry.size == 0) continue;
      const std::string_view name = text_at(found.names, entry.name);
      found.symbols.push_back({entry.address, entry.size, name.substr(0, name.find('@'))});
    }
  });
  return found;
}

}  // namespace emberline::native
