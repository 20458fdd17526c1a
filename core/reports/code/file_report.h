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

// The reports that an editor shows in source files: the costs of lines and functions, the callers
// and callees of a line, and the hottest lines of the workspace.
namespace emberline {

/// A local file that the profile refers to, with its current text.
struct TrackedFile {
  /// The recorded paths that name this file.
  std::vector<StringId> recorded;
  std::shared_ptr<const std::string> text;
  /// Maps the lines of the recorded text to the lines of `text`.
  LineMap moves;
  /// The editor's version of the open document. It is absent if `text` was read from disk.
  std::optional<std::int64_t> version;
  /// The file is the user's own and was modified after the profile was recorded, so the text that
  /// `moves` starts from may not be the text that ran.
  bool newer_than_profile = false;
};

struct FunctionCost : Costs {
  std::string name;
  /// The key of the function's row. If the view's granularity splits the function into several
  /// rows, this is the heaviest of them.
  FrameKey key = 0;
  /// The line of the function's declaration. It is guessed from the text if the profile lacks it.
  std::int32_t line = 0;
  /// The last line of the function that the profile mentions.
  std::int32_t last_line = 0;
};

/// A caller or a callee, with the cost of the calls.
struct CallEnd {
  std::string name;
  /// For a caller, the line of the call. For a callee, the line where the function starts. The path
  /// and the line number are the recorded ones, so they do not follow edits.
  SourceLine place;
  std::int64_t cost = 0;
};

/// The costs that one view attributes to one file. Line numbers in arguments and results refer to
/// the file's current text, except in `CallEnd`.
class FileReport {
 public:
  /// `view` and `file` must outlive the report.
  FileReport(const LineView& view, const TrackedFile& file);

  /// Returns the lines that have a cost, in order. A sample counts once towards a line's total,
  /// even under recursion.
  std::vector<CurrentLineCost> lines() const;
  /// Returns the file's functions that have a cost, in order of declaration.
  std::vector<FunctionCost> functions() const;
  /// These return the functions that call the code on `line`, and those that it calls, heaviest
  /// first.
  std::vector<CallEnd> callers(std::int32_t line) const;
  std::vector<CallEnd> callees(std::int32_t line) const;
  /// Returns the `Selection::path` of the widest box that covers `line` in the view's flame graph.
  /// If the line has no cost, the function around it is used. The path is empty if neither has a
  /// cost.
  std::vector<FrameKey> call_path(std::int32_t line) const;

  /// Whether any frame of the profile, in the context or not, lies on a line of this file.
  bool has_lines() const;
  /// Whether the profile refers to lines past the end of the recorded text, which shows that a
  /// different text ran. It is always false in a comparison.
  bool has_lines_past_end() const { return past_end_; }
  /// Whether any of the baseline's lines were renumbered to match the other run. See `Placement`.
  bool has_shifted_lines() const { return shifted_; }

 private:
  bool holds(StringId recorded) const;
  std::vector<bool> frames_of_function_at(std::int32_t line) const;

  const LineView& view_;
  const TrackedFile& file_;
  const Symbols& symbols_;
  /// Each frame's line in the current text. It is 0 if the frame is in another file, has no line,
  /// or is on a line that was deleted.
  Column<FrameId, std::int32_t> line_of_;
  bool past_end_ = false;
  bool shifted_ = false;
};

/// Returns the callers of the row `key` over all its call paths, heaviest first. Throws if the view
/// has no such row.
std::vector<CallEnd> callers_of(const LineView& view, FrameKey key);

struct RankedLine : Costs {
  /// The recorded path and line number.
  SourceLine place;
  std::string function;
  /// The line's self cost, plus the cost of the code that it calls outside the ranked files.
  std::int64_t with_libraries = 0;
};

/// Ranks the lines of the user's own files by `with_libraries` and then by total cost. If no file
/// is the user's own, all local files are ranked. By this measure a line that spends all its time
/// in `malloc` is hot, while a line of `main` that only calls the user's other functions is not.
std::vector<RankedLine> rank_lines(const LineView& view, const SourceFiles& files);

}  // namespace emberline
