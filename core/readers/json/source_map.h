#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/input.h"

namespace emberline {

class JsonReader;

/// A JavaScript source map of version 3, either plain or made of `sections`. It maps positions in
/// generated code to positions in the sources. Lines and columns count from 0, as in the file.
class SourceMap {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  /// Says that the generated code from `line` and `column` on comes from one position in a source.
  struct Segment {
    std::int32_t line = 0;
    std::int32_t column = 0;
    /// An index into `sources`, or `kNone` for generated code that has no source.
    std::uint32_t source = kNone;
    std::int32_t source_line = 0;
    std::int32_t source_column = 0;
    /// An index into `names` for the identifier in the source, or `kNone`.
    std::uint32_t name = kNone;
  };

  /// Throws if `in` is not a source map, is damaged, or needs more than `memory` bytes.
  SourceMap(Input& in, std::size_t memory);
  /// Reads a map that is the next value of a larger document. If it is not usable this throws
  /// `bad_input`, but only once the whole value is read, so the caller can go on.
  SourceMap(JsonReader& json, std::size_t memory);

  /// The segments of a generated line, from left to right.
  std::span<const Segment> on_line(std::int32_t line) const;

  /// The URLs of the sources. Relative ones have the map's `sourceRoot` in front.
  std::vector<std::string> sources;
  std::vector<std::string> names;

  std::size_t segment_count() const { return segments_.size(); }
  std::size_t bytes() const { return bytes_; }

 private:
  void read(JsonReader& json, bool is_section);
  void read_section(JsonReader& json);
  void decode(std::string_view mappings, std::size_t first_source, std::size_t first_name);
  /// Returns whether the map is still within its memory.
  bool count_memory(std::size_t bytes);
  std::int32_t position(std::int64_t number);
  std::uint32_t index(std::int64_t number, std::size_t first, std::size_t size);
  /// Throws if anything was wrong with the map, and otherwise makes it ready for look-ups.
  void finish();

  std::vector<Segment> segments_;
  std::size_t bytes_ = 0;
  std::size_t memory_;
  bool is_damaged_ = false;
};

/// Returns nothing if `text` is not Base64. Padding is optional.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace emberline
