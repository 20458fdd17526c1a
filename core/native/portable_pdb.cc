#include "core/native/portable_pdb.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/text.h"
#include "core/io/bytes.h"
#include "core/io/unwrap.h"
#include "core/native/object_formats.h"

// A portable PDB has the layout of an assembly's metadata (ECMA-335, II.24.2): a list of named
// streams. `#~` holds tables, whose rows refer to byte strings in `#Blob`. The first table has a
// row for each source file, and the second a row for each method of the assembly.
namespace emberline::native {
namespace {
namespace pdb {

constexpr int kDocumentTable = 0x30;
constexpr int kMethodTable = 0x31;
constexpr std::size_t kLongestPath = 4096;

/// Reads a big-endian number whose top bits give its size, and returns how many bits it has.
std::pair<std::uint32_t, int> packed_with_width(ByteReader& in) {
  std::uint32_t value = in.number<std::uint8_t>();
  if (value < 0x80) return {value, 7};
  const bool is_short = value < 0xc0;
  value &= is_short ? 0x3f : 0x1f;
  for (const char byte : in.bytes(is_short ? 1 : 3))
    value = value << 8 | static_cast<std::uint8_t>(byte);
  return {value, is_short ? 14 : 29};
}

std::uint32_t packed(ByteReader& in) { return packed_with_width(in).first; }

/// The sign is in the lowest bit.
std::int32_t packed_signed(ByteReader& in) {
  const auto [value, width] = packed_with_width(in);
  return static_cast<std::int32_t>(value >> 1) - ((value & 1) != 0 ? 1 << (width - 1) : 0);
}

std::uint32_t table_index(ByteReader& in, std::size_t size) {
  return size == 2 ? in.number<std::uint16_t>() : in.number<std::uint32_t>();
}

/// An assembly holds `MPDB`, the PDB's size, and the PDB as raw deflate data.
std::string inflate_embedded(const std::vector<char>& entry) {
  ByteReader in(std::string_view(entry.data(), entry.size()));
  if (in.bytes(4) != "MPDB") in.refuse();
  const auto size = in.number<std::uint32_t>();
  return inflate_raw(in.rest(), size);
}

}  // namespace pdb
}  // namespace

PortablePdb::PortablePdb(std::string bytes) : bytes_(std::move(bytes)) {
  ByteReader in(bytes_);
  if (in.bytes(4) != "BSJB") in.refuse();
  in.bytes(8);
  in.bytes(in.number<std::uint32_t>());  // The version, as text.
  in.bytes(2);
  for (auto left = in.number<std::uint16_t>(); left > 0; --left) {
    const Range stream{in.number<std::uint32_t>(), in.number<std::uint32_t>()};
    const std::string_view name = in.rest().substr(0, in.rest().find('\0'));
    in.bytes(name.size() / 4 * 4 + 4);
    if (stream.offset > bytes_.size() || stream.size > bytes_.size() - stream.offset) in.refuse();
    if (name == "#Pdb") id_ = {stream.offset, std::min<std::size_t>(stream.size, 16)};
    if (name == "#Blob") blobs_ = stream;
    if (name == "#~") read_tables(stream);
  }
  if (id_.size != 16) in.refuse();
}

void PortablePdb::read_tables(Range stream) {
  ByteReader in(view(stream), stream.offset);
  in.bytes(6);
  const auto wide_heaps = in.number<std::uint8_t>();
  const std::size_t guid_index = (wide_heaps & 2) != 0 ? 4 : 2;
  blob_index_ = (wide_heaps & 4) != 0 ? 4 : 2;
  in.bytes(1);
  const auto present = in.number<std::uint64_t>();
  in.bytes(8);
  if (std::countr_zero(present) < pdb::kDocumentTable) in.refuse();
  std::array<std::uint64_t, 64> rows{};
  for (std::size_t table = 0; table < rows.size(); ++table) {
    if ((present >> table & 1) != 0) rows[table] = in.number<std::uint32_t>();
  }
  document_index_ = rows[pdb::kDocumentTable] > UINT16_MAX ? 4 : 2;
  const auto take = [&](int table, std::size_t row_size) {
    const std::size_t offset = in.offset();
    return Table{{offset, in.bytes(rows[table] * row_size).size()}, row_size};
  };
  documents_ = take(pdb::kDocumentTable, 2 * blob_index_ + 2 * guid_index);
  methods_ = take(pdb::kMethodTable, document_index_ + blob_index_);
}

std::optional<PortablePdb> PortablePdb::read(const std::filesystem::path& path) {
  const FileParts file(path);
  if (!file.is_open()) return std::nullopt;
  const std::vector<char> start = file.table<char>(0, std::min<std::uint64_t>(file.size(), 16));
  const std::string_view magic(start.data(), start.size());
  if (magic.starts_with("Microsoft C/C++"))
    throw bad_input("it is a Windows PDB; build with -p:DebugType=portable");
  if (magic.starts_with("MZ")) {
    const std::vector<char> entry = pe_embedded_pdb(file);
    return entry.empty() ? std::nullopt : std::optional(PortablePdb(pdb::inflate_embedded(entry)));
  }
  const std::vector<char> all = file.table<char>(0, file.size());
  return PortablePdb({all.begin(), all.end()});
}

/// Rows count from 1. The result is empty for a row that the table lacks.
std::string_view PortablePdb::row(const Table& table, std::uint32_t number) const {
  if (number == 0 || number > table.rows.size / table.row_size) return {};
  return view(table.rows).substr((number - 1) * table.row_size, table.row_size);
}

std::string_view PortablePdb::blob(std::uint32_t index) const {
  if (index == 0) return {};
  ByteReader in(view(blobs_), blobs_.offset);
  in.bytes(index);
  return in.bytes(pdb::packed(in));
}

std::vector<PortablePdb::Point> PortablePdb::points(std::uint32_t token) const {
  constexpr std::uint32_t kRowBits = 0xffffff;
  ByteReader method(row(methods_, token & kRowBits));
  if (method.at_end()) return {};
  std::uint32_t file = pdb::table_index(method, document_index_);
  ByteReader in(blob(pdb::table_index(method, blob_index_)));
  if (in.at_end()) return {};
  pdb::packed(in);  // The signature of the local variables.
  if (file == 0) file = pdb::packed(in);
  std::vector<Point> found;
  std::uint32_t il_offset = 0;
  std::int64_t line = 0;
  for (bool is_first = true; !in.at_end(); is_first = false) {
    const std::uint32_t step = pdb::packed(in);
    if (step == 0 && !is_first) {
      file = pdb::packed(in);
      continue;
    }
    il_offset += step;
    const std::uint32_t line_span = pdb::packed(in);
    const std::uint32_t column_span = pdb::packed(in);
    if (line_span == 0 && column_span == 0) continue;
    line += found.empty() ? std::int64_t{pdb::packed(in)} : pdb::packed_signed(in);
    pdb::packed(in);  // The column.
    if (line <= 0 || line >= INT32_MAX) in.refuse();
    found.push_back({il_offset, static_cast<std::int32_t>(line), file});
  }
  return found;
}

std::string PortablePdb::document(std::uint32_t number) const {
  ByteReader entry(row(documents_, number));
  // A path is stored as a separator and the blobs of its parts, which files share.
  ByteReader name(blob(pdb::table_index(entry, blob_index_)));
  const auto separator = name.number<char>();
  std::string path;
  for (bool is_first = true; !name.at_end(); is_first = false) {
    if (!is_first && separator != '\0') path += separator;
    path += blob(pdb::packed(name));
    if (path.size() > pdb::kLongestPath) name.refuse();
  }
  return path;
}

std::string_view PortablePdb::checksum(std::uint32_t number) const {
  constexpr std::size_t kSha256 = 32;
  ByteReader entry(row(documents_, number));
  // Its name, and the id of the checksum's algorithm, which is as wide as that of the language.
  entry.bytes(documents_.row_size / 2);
  const std::string_view found = blob(pdb::table_index(entry, blob_index_));
  return found.size() == kSha256 ? found : std::string_view();
}

}  // namespace emberline::native
