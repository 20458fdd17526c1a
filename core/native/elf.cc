#include "core/native/elf.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <tuple>

#include <elf.h>
#include <fmt/format.h>

namespace emberline::native {
namespace {

namespace fs = std::filesystem;

/// The largest table that is read, whatever a header claims.
constexpr std::uint64_t kLargestTable = std::uint64_t{1} << 30;
/// The most bytes of notes that are read from one file in search of its build id.
constexpr std::uint64_t kMostNotes = 1 << 20;
constexpr std::size_t kLongestName = 1 << 16;
constexpr std::uint64_t kPage = 0x1000;

/// The structures of 32-bit and of 64-bit ELF, so that one generic lambda can read either.
struct Layout32 {
  using Header = Elf32_Ehdr;
  using Segment = Elf32_Phdr;
  using Section = Elf32_Shdr;
  using Symbol = Elf32_Sym;
};
struct Layout64 {
  using Header = Elf64_Ehdr;
  using Segment = Elf64_Phdr;
  using Section = Elf64_Shdr;
  using Symbol = Elf64_Sym;
};

/// Reads parts of an ELF file, checking every offset and size against the file's real size.
class File {
 public:
  explicit File(const fs::path& path) {
    // Only regular files have a size, and opening a FIFO could hang.
    std::error_code error;
    size_ = fs::file_size(path, error);
    if (!error) stream_.open(path, std::ios::binary);
  }

  /// Reads `bytes` bytes at `offset` as an array of `T`. The result is empty if the range is not
  /// wholly in the file or is too large.
  template <class T>
  std::vector<T> table(std::uint64_t offset, std::uint64_t bytes) {
    if (!stream_.is_open() || offset > size_ || bytes > std::min(size_ - offset, kLargestTable)) {
      return {};
    }
    std::vector<T> entries(bytes / sizeof(T));
    stream_.seekg(static_cast<std::streamoff>(offset));
    stream_.read(reinterpret_cast<char*>(entries.data()),
                 static_cast<std::streamsize>(bytes_of(entries)));
    return stream_ ? std::move(entries) : std::vector<T>();
  }

  /// Calls `visit(layout, header, sections)` if this is an ELF file that we can read.
  template <class Visit>
  void visit(Visit visit) {
    const auto ident = table<char>(0, EI_NIDENT);
    if (ident.empty() || std::memcmp(ident.data(), ELFMAG, SELFMAG) != 0) return;
    const auto as = [&]<class Layout>(Layout layout) {
      using Section = typename Layout::Section;
      for (const auto& header :
           table<typename Layout::Header>(0, sizeof(typename Layout::Header))) {
        visit(layout, header, table<Section>(header.e_shoff, header.e_shnum * sizeof(Section)));
      }
    };
    if (ident[EI_DATA] == ELFDATA2LSB && ident[EI_CLASS] == ELFCLASS32) as(Layout32{});
    if (ident[EI_DATA] == ELFDATA2LSB && ident[EI_CLASS] == ELFCLASS64) as(Layout64{});
  }

 private:
  std::ifstream stream_;
  std::uint64_t size_ = 0;
};

/// Returns the NUL-terminated string at `offset` of a string table, or "" if that is out of range.
std::string_view text_at(const std::vector<char>& strings, std::size_t offset) {
  if (offset >= strings.size()) return {};
  const std::size_t most = std::min(strings.size() - offset, kLongestName);
  return {&strings[offset], strnlen(&strings[offset], most)};
}

/// Returns the GNU build id among `notes`, or "". Each note is a header, a name and its content,
/// the latter two padded to 4 bytes. The header is the same in 32-bit and 64-bit files.
std::string build_id_in(const std::vector<char>& notes) {
  const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
  for (std::uint64_t at = 0; at + sizeof(Elf64_Nhdr) <= notes.size();) {
    Elf64_Nhdr note;
    std::memcpy(&note, &notes[at], sizeof(note));
    const std::uint64_t content = at + sizeof(note) + padded(note.n_namesz);
    if (content + note.n_descsz > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && text_at(notes, at + sizeof(note)) == "GNU") {
      const auto* id = reinterpret_cast<const unsigned char*>(notes.data() + content);
      return fmt::format("{:02x}", fmt::join(id, id + note.n_descsz, ""));
    }
    at = content + padded(note.n_descsz);
  }
  return {};
}

/// Returns the executable segment that contains `at`, or null. `start` selects whether `at` is an
/// offset in the file or a virtual address.
const Elf::Segment* code_at(const Elf& elf, std::uint64_t Elf::Segment::* start, std::uint64_t at) {
  const auto found = std::ranges::find_if(elf.segments, [&](const Elf::Segment& segment) {
    return segment.executable && at - segment.*start < segment.size;
  });
  return found == elf.segments.end() ? nullptr : &*found;
}

/// Whether the mapping says where the file was loaded, and is not just a placeholder.
bool has_range(const Mapping& mapping) {
  return mapping.start != 0 || mapping.offset != 0 ||
         (mapping.limit != 0 && mapping.limit != UINT64_MAX);
}

/// Converts an offset in the binary to a virtual address.
std::optional<std::uint64_t> from_offset(const Elf& elf, const Mapping& mapping,
                                         std::uint64_t offset) {
  if (elf.has_code) {
    const Elf::Segment* code = code_at(elf, &Elf::Segment::offset, offset);
    return code != nullptr ? std::optional(offset - code->offset + code->address) : std::nullopt;
  }
  // A debug file keeps the addresses of the segments but not their offsets, so those are inferred.
  // If the code starts on a page, assume that the file is laid out as it is in memory. Otherwise
  // assume that the mapping starts at the page in which the code starts.
  const auto code = std::ranges::find_if(elf.segments, &Elf::Segment::executable);
  if (code == elf.segments.end()) return std::nullopt;
  if (code->address % kPage == 0) return offset + elf.segments.front().address;
  if (mapping.start == 0) return std::nullopt;
  return offset - mapping.offset + code->address / kPage * kPage;
}

}  // namespace

std::optional<Elf> read_elf(const fs::path& path) {
  std::optional<Elf> found;
  File file(path);
  file.visit([&]<class Layout>(Layout, const auto& header, const auto& sections) {
    Elf& elf = found.emplace(Elf{fs::absolute(path)});
    elf.is_x86 = header.e_machine == EM_X86_64 || header.e_machine == EM_386;
    elf.is_relocatable = header.e_type == ET_REL;
    std::uint64_t notes_left = kMostNotes;
    const auto read_notes = [&](std::uint64_t offset, std::uint64_t size) {
      if (!elf.build_id.empty() || size > notes_left) return;
      notes_left -= size;
      elf.build_id = build_id_in(file.table<char>(offset, size));
    };
    std::vector<char> names;
    if (header.e_shstrndx < sections.size()) {
      const auto& table = sections[header.e_shstrndx];
      names = file.table<char>(table.sh_offset, table.sh_size);
    }
    // A file stripped of its section headers cannot be a debug file, so it is taken to have code.
    elf.has_code = sections.empty();
    for (const auto& section : sections) {
      const std::string_view name = text_at(names, section.sh_name);
      elf.has_code |= (section.sh_flags & SHF_EXECINSTR) != 0 && section.sh_type == SHT_PROGBITS;
      elf.has_lines |= name == ".debug_line" || name == ".zdebug_line";
      if (section.sh_type == SHT_NOTE) read_notes(section.sh_offset, section.sh_size);
      if (name == ".gnu_debuglink" && section.sh_size <= kLongestName && elf.debug_link.empty()) {
        elf.debug_link = text_at(file.table<char>(section.sh_offset, section.sh_size), 0);
      }
    }
    using Segment = typename Layout::Segment;
    for (const auto& part : file.table<Segment>(header.e_phoff, header.e_phnum * sizeof(Segment))) {
      if (part.p_type == PT_NOTE) read_notes(part.p_offset, part.p_filesz);
      if (part.p_type != PT_LOAD || elf.segments.size() == 64) continue;
      elf.segments.push_back(
          {part.p_offset, part.p_vaddr, part.p_memsz, (part.p_flags & PF_X) != 0});
    }
  });
  return found;
}

AddressBase address_base(const Metadata& metadata) {
  if (metadata.format == "perf script") return AddressBase::file;
  return metadata.format.starts_with("Firefox") ? AddressBase::image : AddressBase::elf;
}

std::optional<std::uint64_t> elf_address(const Elf& elf, const Mapping& mapping,
                                         std::uint64_t address, AddressBase base) {
  if (elf.is_relocatable) return address - mapping.start;
  if (elf.segments.empty()) return std::nullopt;
  std::optional<std::uint64_t> found = address;
  if (has_range(mapping) || base == AddressBase::file) {
    found = from_offset(elf, mapping, address - mapping.start + mapping.offset);
  } else if (base == AddressBase::image) {
    found = address + elf.segments.front().address;
  }
  return found && code_at(elf, &Elf::Segment::address, *found) != nullptr ? found : std::nullopt;
}

bool has_same_layout(const Elf& elf, const Mapping& mapping) {
  if (mapping.start == 0 || !elf.has_code || elf.is_relocatable) return true;
  const std::uint64_t end = mapping.limit - mapping.start + mapping.offset;
  return std::ranges::any_of(elf.segments, [&](const Elf::Segment& code) {
    return code.executable && std::ranges::any_of(std::array{1, 4, 16}, [&](std::uint64_t pages) {
             return end % (pages * kPage) == 0 && end - (code.offset + code.size) < pages * kPage;
           });
  });
}

SymbolTable::SymbolTable(const Elf& elf) {
  File file(elf.path);
  file.visit([&]<class Layout>(Layout, const auto& /*header*/, const auto& sections) {
    const auto of_type = [&](std::uint32_t type) {
      return std::ranges::find(sections, type, &Layout::Section::sh_type);
    };
    const auto table = of_type(of_type(SHT_SYMTAB) != sections.end() ? SHT_SYMTAB : SHT_DYNSYM);
    if (table == sections.end() || table->sh_link >= sections.size()) return;
    names_ = file.table<char>(sections[table->sh_link].sh_offset, sections[table->sh_link].sh_size);
    for (const auto& entry :
         file.table<typename Layout::Symbol>(table->sh_offset, table->sh_size)) {
      const int type = ELF64_ST_TYPE(entry.st_info);
      if ((type != STT_FUNC && type != STT_GNU_IFUNC) || entry.st_size == 0) continue;
      const std::string_view name = text_at(names_, entry.st_name);
      symbols_.push_back({entry.st_value, entry.st_size, name.substr(0, name.find('@'))});
    }
  });
  // Of several names for one address, keep the one with the fewest leading underscores and then the
  // shortest: `malloc` is better known than `__libc_malloc`.
  std::ranges::sort(symbols_, {}, [](const Symbol& symbol) {
    return std::tuple(symbol.address, symbol.name.find_first_not_of('_'), symbol.name.size());
  });
  const auto aliases = std::ranges::unique(symbols_, {}, &Symbol::address);
  symbols_.erase(aliases.begin(), aliases.end());
}

const SymbolTable::Symbol* SymbolTable::find(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::address);
  if (after == symbols_.begin()) return nullptr;
  const Symbol& symbol = *std::prev(after);
  return address - symbol.address < symbol.size ? &symbol : nullptr;
}

}  // namespace emberline::native
