#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emberline::native {

/// The table by which a Kotlin class's line numbers are traced to source lines (SMAP, JSR 45).
/// Kotlin numbers the lines of an inlined body after the last line of the calling file:
///
///     *S Kotlin            this section, or stratum, gives the line that ran
///     *F
///     + 2 Tools.kt         file 2 is Tools.kt,
///     pantry/ToolsKt       whose code is in this class
///     *L
///     8#2,5:17             lines 17 to 21 of the class are lines 8 to 12 of file 2
///     *S KotlinDebug       this stratum gives the line of the outermost inlined call
///     *L
///     6#1:17,5             lines 17 to 21 of the class were inlined at line 6 of file 1
class Smap {
 public:
  /// Points into the `Smap`.
  struct Place {
    /// The base name of the source file.
    std::string_view file;
    /// A class that was compiled from the file, such as `pantry/ToolsKt`. It may be empty.
    std::string_view owner;
    std::int32_t line = 0;
  };

  /// Entries that are malformed, and other strata than these two, are ignored.
  explicit Smap(std::string_view text);

  bool empty() const { return ran_.ranges.empty(); }
  /// Returns the source line that a line of the class was compiled from.
  std::optional<Place> source_of(std::int32_t line) const;
  /// Returns the call that a line of the class was inlined at, or nothing if it was not inlined.
  std::optional<Place> call_of(std::int32_t line) const;

 private:
  struct File {
    std::string name;
    std::string owner;
  };
  /// `count` source lines from `source_line` on, each of which has `step` lines of the class.
  struct Range {
    std::int32_t file = 0;
    std::int32_t source_line = 0;
    std::int32_t count = 1;
    std::int32_t step = 1;
  };
  struct Stratum {
    std::map<std::int32_t, File> files;
    /// By their first line of the class.
    std::map<std::int32_t, Range> ranges;
    /// An entry without a file has the file of the entry before it.
    std::int32_t last_file = 0;

    void add_range(std::string_view entry);
    std::optional<Place> find(std::int32_t line, bool first_of_range) const;
  };

  Stratum ran_;
  Stratum calls_;
};

}  // namespace emberline::native
