#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "core/history/current_code.h"
#include "core/reports/code/cells.h"
#include "core/reports/code/line_view.h"

// Finds the lines that are worth going to.
namespace emberline {

/// A place that an editor can go to.
struct CodePlace {
  const PlacedFile* file = nullptr;
  /// In the file's current text. It is 0 if the profile has no line, or the line cannot be found.
  std::int32_t line = 0;
};

/// Where a frame's line is now, or where it was removed. Failing that, or with `at_declaration`, or
/// if the line is a library's that was inlined, it is the declaration of its function. `file` is
/// null if the frame's code was not found.
CodePlace place_of_frame(CurrentCode& code, Run run, FrameId frame, bool at_declaration = false);

struct HottestLine {
  /// The frame with the most weight on that line, and its run. It is `none` for the root of all
  /// stacks.
  FrameId frame{};
  Run run = Run::main;
  CodePlace place;
  /// The line is gone, and `place` is where it stood.
  bool is_removed = false;
  /// All of the function's samples are in code from other files that was inlined into it, so
  /// `place` is its declaration and has nothing to do with the line of `frame`.
  bool is_all_inlined = false;
};

/// Returns the line of the selected box with the largest total cost or, in a comparison, the
/// largest change. For the root box of a pivot, all of the function's call paths count. The
/// function's own file comes before files that were inlined into it, and lines that exist before
/// those that are gone.
///
/// With a `direction` of 1 or -1, it is the line that grew or shrank most, even if that is gone.
HottestLine hottest_line(const Analysis& analysis, const Selection& selection, CurrentCode& code,
                         int direction = 0);

struct RankedLine : CurrentLineCost {
  const PlacedFile* file = nullptr;
  std::string function;
  /// The line's self cost, plus the cost of the code that it calls outside the ranked files.
  std::int64_t with_libraries = 0;
  /// The profile does not say which of the function's lines have this cost, so `line` is its first.
  bool whole_function = false;
};

/// The first `limit` lines of the user's own files by `with_libraries`, and then by total cost. If
/// no file is the user's own, all local files are ranked. By this measure a line that spends all
/// its time in `malloc` is hot, while a line of `main` that only calls the user's other functions
/// is not. Where callers have no lines, a function's calls into libraries are one entry.
std::vector<RankedLine> rank_lines(const LineView& view, CurrentCode& code, std::size_t limit);

}  // namespace emberline
