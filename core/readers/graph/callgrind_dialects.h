#pragma once
#include <array>
#include <string_view>

#include "core/model/profile.h"

namespace emberline::callgrind {

/// What one program's callgrind files mean, beyond what they say themselves. The defaults are those
/// of the format's specification.
struct Dialect {
  /// The start of the header line that identifies the writer.
  std::string_view signature;
  /// Becomes `Metadata::writer`.
  std::string_view writer;
  /// With `function_start`, a function's self cost is all on the line where the function starts.
  LineQuality line_quality = LineQuality::exact;
  /// False if the line given for a call is not the line that makes the call.
  bool has_call_lines = true;
  /// C++ names are demangled and have their parameters, as in `A::at(long) const`.
  bool has_signatures = false;
  /// A name ends in its file and first line, as in `main /app/a.py:23`.
  bool has_places_in_names = false;
  /// The text that stands in place of a file for code that has none.
  std::string_view no_file = "???";
  /// The key of a header line that every finished part has, so that its absence shows a cut.
  std::string_view closing_key;
  /// The start of a line that the writer puts between runs.
  std::string_view separator;

  /// An event whose unit the file does not state.
  struct ImpliedUnit {
    std::string_view event;
    std::string_view unit;
  };
  std::array<ImpliedUnit, 2> units{};
};

/// Returns the dialect that a header line identifies, or null.
const Dialect* find_dialect(std::string_view key, std::string_view value);

}  // namespace emberline::callgrind
