#include "core/native/object_file.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/native/object_formats.h"

namespace emberline::native {
namespace {

constexpr std::uint64_t kPage = 0x1000;

/// Returns the executable segment that contains `at`, or null. `start` selects whether `at` is an
/// offset in the file or a virtual address.
const ObjectFile::Segment* code_at(const ObjectFile& object,
                                   std::uint64_t ObjectFile::Segment::* start, std::uint64_t at) {
  const auto found = std::ranges::find_if(object.segments, [&](const ObjectFile::Segment& segment) {
    return segment.executable && at - segment.*start < segment.size;
  });
  return found == object.segments.end() ? nullptr : &*found;
}

/// Whether the mapping says where the file was loaded, and is not just a placeholder.
bool has_range(const Mapping& mapping) {
  return mapping.start != 0 || mapping.offset != 0 ||
         (mapping.limit != 0 && mapping.limit != UINT64_MAX);
}

/// Converts an offset in the binary to a virtual address.
std::optional<std::uint64_t> from_offset(const ObjectFile& object, const Mapping& mapping,
                                         std::uint64_t offset) {
  if (object.has_code || object.format != ObjectFormat::elf) {
    const ObjectFile::Segment* code = code_at(object, &ObjectFile::Segment::offset, offset);
    return code != nullptr ? std::optional(offset - code->offset + code->address) : std::nullopt;
  }
  // An ELF debug file keeps the addresses of the segments but not their offsets, so those are
  // inferred. If the code starts on a page, assume that the file is laid out as it is in memory.
  // Otherwise assume that the mapping starts at the page in which the code starts.
  const auto code = std::ranges::find_if(object.segments, &ObjectFile::Segment::executable);
  if (code == object.segments.end()) return std::nullopt;
  if (code->address % kPage == 0) return offset + object.segments.front().address;
  if (mapping.start == 0) return std::nullopt;
  return offset - mapping.offset + code->address / kPage * kPage;
}

}  // namespace

std::vector<ObjectFile> read_objects(const std::filesystem::path& path) {
  const FileParts file(path);
  if (!file.is_open()) return {};
  std::vector<ObjectFile> objects = read_mach_o(file);
  for (const std::optional<ObjectFile>& found : {read_elf(file), read_pe(file, path)}) {
    if (found) objects.push_back(*found);
  }
  for (ObjectFile& object : objects) object.path = std::filesystem::absolute(path);
  return objects;
}

AddressBase address_base(const Metadata& metadata) {
  if (metadata.format == "perf script") return AddressBase::file;
  return metadata.format.starts_with("Firefox") ? AddressBase::image : AddressBase::virtual_;
}

std::optional<std::uint64_t> virtual_address(const ObjectFile& object, const Mapping& mapping,
                                             std::uint64_t address, AddressBase base) {
  if (object.is_relocatable) return address - mapping.start;
  if (object.segments.empty()) return std::nullopt;
  std::optional<std::uint64_t> found = address;
  if (has_range(mapping) || base == AddressBase::file) {
    found = from_offset(object, mapping, address - mapping.start + mapping.offset);
  } else if (base == AddressBase::image) {
    found = address + object.segments.front().address;
  }
  return found && code_at(object, &ObjectFile::Segment::address, *found) != nullptr ? found
                                                                                    : std::nullopt;
}

bool has_same_layout(const ObjectFile& object, const Mapping& mapping) {
  if (mapping.start == 0 || !object.has_code || object.is_relocatable) return true;
  // Windows maps a program as a whole, and its sections are not checked.
  if (object.format == ObjectFormat::pe) return true;
  const std::uint64_t end = mapping.limit - mapping.start + mapping.offset;
  return std::ranges::any_of(object.segments, [&](const ObjectFile::Segment& code) {
    return code.executable && std::ranges::any_of(std::array{1, 4, 16}, [&](std::uint64_t pages) {
             return end % (pages * kPage) == 0 && end - (code.offset + code.size) < pages * kPage;
           });
  });
}

SymbolTable::SymbolTable(const ObjectFile& object) {
  const FileParts file(object.path);
  RawSymbols found = object.format == ObjectFormat::pe ? pe_symbols(file)
                     : object.format == ObjectFormat::mach_o
                         ? mach_o_symbols(file, object.slice_offset)
                         : elf_symbols(file);
  names_ = std::move(found.names);
  symbols_ = std::move(found.symbols);
  // Of several names for one address, keep the one with the fewest leading underscores and then the
  // shortest: `malloc` is better known than `__libc_malloc`.
  std::ranges::sort(symbols_, {}, [](const Symbol& symbol) {
    return std::tuple(symbol.address, symbol.name.find_first_not_of('_'), symbol.name.size());
  });
  const auto aliases = std::ranges::unique(symbols_, {}, &Symbol::address);
  symbols_.erase(aliases.begin(), aliases.end());
  for (std::size_t i = 1; i < symbols_.size() && object.format != ObjectFormat::elf; ++i) {
    Symbol& symbol = symbols_[i - 1];
    symbol.size = std::min(symbol.size, symbols_[i].address - symbol.address);
  }
}

const SymbolTable::Symbol* SymbolTable::find(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::address);
  if (after == symbols_.begin()) return nullptr;
  const Symbol& symbol = *std::prev(after);
  return address - symbol.address < symbol.size ? &symbol : nullptr;
}

}  // namespace emberline::native
