#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "core/readers/common/frames.h"
#include "core/readers/common/samples.h"
#include "core/readers/json/source_map.h"
#include "core/readers/reader.h"

namespace emberline {

/// A JavaScript file that a profile names, and what its source map says. Positions count from 1.
class Script {
 public:
  /// Seeks the script where it was recorded, then around the profile. A source map that is there
  /// but cannot be used is a warning.
  Script(std::string_view url, ReadContext& context, Holdings& held);

  /// As recorded, but a path where that was a `file:` URL.
  const std::string& path() const { return path_; }
  /// False if the file was not found.
  bool ends_before(std::int32_t line) const { return line_count_ && line > *line_count_; }

  /// Gives a function, whose start is in generated code, the place and name of its source.
  void map_function(FrameText& function) const;

  struct Line {
    std::string_view file;
    std::int32_t number = 0;
  };
  /// The source of a generated line, from `column` on. Nothing if it has none, or if the line is
  /// minified, and so stands for many.
  std::optional<Line> map_line(std::int32_t line, std::int32_t column) const;
  bool is_minified(std::int32_t line) const;

 private:
  void read(const std::filesystem::path& file, ReadContext& context, Holdings& held);
  void load_map(StreamPtr source, std::string_view url, ReadContext& context, Holdings& held);
  const SourceMap::Segment* segment_at(std::int32_t line, std::int32_t column) const;

  std::string path_;
  std::optional<std::int64_t> line_count_;
  std::optional<SourceMap> map_;
};

}  // namespace emberline
