#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/readers/common/frames.h"
#include "core/readers/common/samples.h"
#include "core/readers/json/source_map.h"
#include "core/readers/reader.h"

namespace emberline {

/// A JavaScript file that a profile names, with its source map if it has one. It translates
/// positions in that generated code to positions in the sources. Lines and columns count from 1.
class Script {
 public:
  /// Looks for the script at its recorded path, and then in the folders around the profile. Only
  /// local files are read. If the script is not found, positions stay as they are. A source map
  /// that cannot be used gives a warning.
  Script(std::string_view url, ReadContext& context, Holdings& held);
  /// For a script whose map is in the profile itself; no file is read. `map_url` is where the map
  /// came from, and may be empty.
  Script(std::string_view url, SourceMap map, std::string_view map_url);

  /// Looks in the workspace for those of `scripts` that were not found, with one search for all.
  static void find_in_workspace(const std::vector<Script*>& scripts, ReadContext& context,
                                Holdings& held);

  /// The recorded URL, or its path if it is a `file:` URL.
  const std::string& path() const { return path_; }
  /// The local file, or an empty path if none was found.
  const std::filesystem::path& file() const { return file_; }
  bool has_map() const { return map_.has_value(); }
  /// Whether `line` is past the end of the script. False if the script was not found.
  bool ends_before(std::int32_t line) const { return line_count_ && line > *line_count_; }

  /// Sets the function's file. With a source map, also replaces its start and any minified name
  /// with those in the source.
  void map_function(FrameText& function) const;

  struct Line {
    std::string_view file;
    std::int32_t number = 0;
  };
  /// Returns the source line for a generated line, using the mapping at `column`. Without a source
  /// map, that is the line itself. Returns nothing if the line is not mapped or is minified.
  std::optional<Line> map_line(std::int32_t line, std::int32_t column) const;
  /// Whether a generated line combines so many source lines that no single one can stand for it.
  bool is_minified(std::int32_t line) const;

 private:
  /// Takes `file` for the script, unless neither it nor a map beside it can be read.
  bool open(const std::filesystem::path& file, ReadContext& context, Holdings& held);
  /// Counts the script's lines, and loads the map that its last `sourceMappingURL` comment names.
  void read(const std::filesystem::path& file, ReadContext& context, Holdings& held);
  /// `url` is where the script says that the map is, or empty for an inline or adjacent map.
  void load_map(StreamPtr stream, std::string_view url, ReadContext& context, Holdings& held);
  void set_map(SourceMap map, std::string_view url);
  /// Returns the segment that covers the position, or else the next on that line that has a source.
  /// Returns null if there is none. There must be a map.
  const SourceMap::Segment* segment_at(std::int32_t line, std::int32_t column) const;

  std::string path_;
  bool is_found_ = false;
  std::filesystem::path file_;
  std::optional<std::int64_t> line_count_;
  std::optional<SourceMap> map_;
};

}  // namespace emberline
