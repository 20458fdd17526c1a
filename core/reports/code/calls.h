#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/history/placed_file.h"
#include "core/reports/code/line_view.h"
#include "core/reports/row.h"

// The calls into and out of a source line. Lines are those of the file's current text.
namespace emberline {

/// A caller or a callee, with the cost of the calls.
struct CallEnd {
  std::string name;
  /// The function's heaviest frame in these calls. For a caller, that is the line of the call.
  FrameId frame{};
  /// The run in which that frame is to be looked up.
  Run run = Run::main;
  std::int64_t cost = 0;
};

/// These return the functions that call the code on `line`, and those that it calls, heaviest
/// first.
std::vector<CallEnd> callers_of(const LineView& view, const PlacedFile& file, std::int32_t line);
std::vector<CallEnd> callees_of(const LineView& view, const PlacedFile& file, std::int32_t line);

/// These do the same for the row `key` over all its call paths. They throw if the view has no such
/// row.
std::vector<CallEnd> callers_of(const LineView& view, FrameKey key);
std::vector<CallEnd> callees_of(const LineView& view, FrameKey key);

/// Returns the `Selection::path` of the widest box that covers `line` in the view's flame graph. If
/// the line has no cost, the function around it is used. The path is empty if neither has a cost.
std::vector<FrameKey> call_path_to(const LineView& view, const PlacedFile& file, std::int32_t line);

}  // namespace emberline
