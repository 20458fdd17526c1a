#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/history/placed_file.h"
#include "core/reports/code/cells.h"
#include "core/reports/code/line_view.h"

// The costs that a view attributes to the lines and functions of one file. Line numbers refer to
// the file's current text.
namespace emberline {

struct FileLines {
  /// The lines that have a cost, in order. A sample counts once towards a line's total, even under
  /// recursion.
  std::vector<CurrentLineCost> lines;
  /// The costs of lines that are gone, summed for each place where some stood. Its `line` is the
  /// one that is now just below that place.
  std::vector<LineCost> removed;
};
/// With `only_line`, the result has just that line, and the removed ones above it.
FileLines line_costs(const LineView& view, const PlacedFile& file,
                     std::optional<std::int32_t> only_line = std::nullopt);

struct FunctionCost : Costs {
  std::string name;
  /// The key of the function's row. If the view's granularity splits the function into several
  /// rows, this is the heaviest of them.
  FrameKey key = 0;
  /// Whether its declaration was found. `line` is then that line, and `last_line` ends its body.
  /// Otherwise they are its first and last lines in the profile.
  bool is_declared = false;
  std::int32_t line = 0;
  std::int32_t last_line = 0;
  /// The total cost of its lines that the profiler charged to callers into which it was inlined.
  /// It is not part of `total`.
  std::int64_t inlined = 0;
  std::vector<FrameId> frames;
};
/// The file's functions that have a cost, in order of declaration.
std::vector<FunctionCost> function_costs(const LineView& view, const PlacedFile& file);

/// The name of a frame's function or, if it has none, of its row.
std::string function_name(const Analysis& analysis, FrameId frame);

}  // namespace emberline
