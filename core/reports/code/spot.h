#pragma once
#include <cstdint>
#include <string>

#include "core/history/current_code.h"
#include "core/reports/code/lines.h"

namespace emberline {

/// A line to show in a report, with its function and its code.
struct Spot {
  std::string function;
  /// The recorded path.
  std::string file;
  /// The local file, or empty if it was not found. `line` is then as it was recorded.
  std::string uri;
  /// 0 if it is not known.
  std::int32_t line = 0;
  /// The line's source text, if it is known.
  std::string code;
  /// The line has changed or gone since the recording, or its place is not known for sure.
  bool uncertain = false;
  /// The profile does not say which of the function's lines it is, so `line` is the first.
  bool whole_function = false;
  /// The line is gone. It stood just above `line`, and `code` is its recorded text.
  bool removed = false;
};

Spot spot_of(const Analysis& analysis, CurrentCode& code, Run run, FrameId id);
Spot spot_of(const RankedLine& line);
/// The line that `hottest_line` finds.
Spot spot_of(const Analysis& analysis, CurrentCode& code, const Selection& selection,
             int direction = 0);

}  // namespace emberline
