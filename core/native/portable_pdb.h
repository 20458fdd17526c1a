#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emberline::native {

/// The debug information of a .NET assembly, which maps the intermediate language (IL) of each
/// method to source lines.
class PortablePdb {
 public:
  /// The place where the IL of a statement starts.
  struct Point {
    std::uint32_t il_offset = 0;
    std::int32_t line = 0;
    /// For `document`.
    std::uint32_t document = 0;
  };

  /// Throws `Damaged` if `bytes` are not a portable PDB.
  explicit PortablePdb(std::string bytes);

  /// Reads a PDB file, or the PDB that is embedded in an assembly. Returns nothing if there is no
  /// such file, or if it is an assembly without one. Throws `Error` if it cannot be used.
  static std::optional<PortablePdb> read(const std::filesystem::path& path);

  /// The 16 bytes by which an assembly names the PDB of its build.
  std::string_view id() const { return view(id_); }
  /// Returns the points of the method with this metadata token, in order of IL offset. Those that
  /// the compiler marked as hidden are left out. These functions throw `Damaged`.
  std::vector<Point> points(std::uint32_t token) const;
  /// Returns the recorded path of a source file.
  std::string document(std::uint32_t row) const;
  /// Returns the SHA-256 of that file, or an empty view if it has a checksum of another kind.
  std::string_view checksum(std::uint32_t row) const;

 private:
  struct Range {
    std::size_t offset = 0;
    std::size_t size = 0;
  };
  struct Table {
    Range rows;
    std::size_t row_size = 1;
  };

  std::string_view view(Range range) const {
    return std::string_view(bytes_).substr(range.offset, range.size);
  }
  void read_tables(Range stream);
  std::string_view row(const Table& table, std::uint32_t number) const;
  std::string_view blob(std::uint32_t index) const;

  std::string bytes_;
  Range id_;
  Range blobs_;
  Table documents_;
  Table methods_;
  /// The sizes of two kinds of index, 2 or 4 bytes.
  std::size_t blob_index_ = 2;
  std::size_t document_index_ = 2;
};

}  // namespace emberline::native
