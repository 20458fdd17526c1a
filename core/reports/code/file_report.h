#pragma once
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/history/line_map.h"
#include "core/reports/code/cells.h"
#include "core/reports/code/line_view.h"

namespace emberline {

/// A profiled file as it is now, and how it got there from the text that was measured.
struct TrackedFile {
  std::vector<StringId> recorded;
  std::shared_ptr<const std::string> text;
  LineMap moves;
  /// Of the open document; absent for the file on disk.
  std::optional<std::int64_t> version;
  /// The file had been written since the profile was recorded, so even its baseline may be wrong.
  bool newer_than_profile = false;
};

struct FunctionCost : Costs {
  std::string name;
  /// Under the view's granularity.
  FrameKey key = 0;
  /// Where it is declared.
  std::int32_t line = 0;
  /// The last of its lines that has samples.
  std::int32_t last_line = 0;
};

/// A function at the other end of some calls.
struct CallEnd {
  std::string name;
  /// As recorded. Of a caller, the line of the call; of a callee, where it starts.
  SourceLine place;
  std::int64_t cost = 0;
};

/// What a view says of one file. Lines are those of its current text.
class FileReport {
 public:
  /// Both must outlive it.
  FileReport(const LineView& view, const TrackedFile& file);

  /// A sample counts once for a line.
  std::vector<CurrentLineCost> lines() const;
  /// In the file's order.
  std::vector<FunctionCost> functions() const;
  /// The heaviest come first.
  std::vector<CallEnd> callers(std::int32_t line) const;
  std::vector<CallEnd> callees(std::int32_t line) const;
  /// The heaviest call path to the line, or failing that to the function around it, as the view's
  /// flame graph has it. Empty if there is none.
  std::vector<FrameKey> call_path(std::int32_t line) const;

  /// Whether any frame of the profile is on one of its lines, in the context or not.
  bool has_lines() const;
  /// Whether the profile has lines that its text did not have, so that it is not what was run.
  bool has_lines_past_end() const { return past_end_; }
  /// Whether any of the baseline's lines were moved to fit the other run's.
  bool has_shifted_lines() const { return shifted_; }

 private:
  bool holds(StringId recorded) const;
  std::vector<bool> frames_of_function_at(std::int32_t line) const;

  const LineView& view_;
  const TrackedFile& file_;
  const Symbols& symbols_;
  /// 0 for frames that are not on a line of this file.
  Column<FrameId, std::int32_t> line_of_;
  bool past_end_ = false;
  bool shifted_ = false;
};

/// The callers of a row, over all of its call paths, the heaviest first.
std::vector<CallEnd> callers_of(const LineView& view, FrameKey key);

struct RankedLine : Costs {
  /// As recorded.
  SourceLine place;
  std::string function;
  /// Its self cost, and that of the code outside the ranked files that it calls.
  std::int64_t with_libraries = 0;
};

/// The lines of the user's own files, or if there are none of all that were found, by
/// `with_libraries` and then by total. A line that spends all in `malloc` is hot; `main` is not.
std::vector<RankedLine> rank_lines(const LineView& view, const SourceFiles& files);

}  // namespace emberline
