#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace emberline {

enum class Granularity { functions, filefunctions, files, lines, addresses };
enum class GroupBy { none, package, module };
enum class Recursion { none, direct, all };

/// Nanoseconds from the start of the first sample: from `start` up to, but not including, `end`.
struct TimeRange {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

/// Everything that decides a profile's numbers. Each query carries a whole one, so the graph, the
/// tables and the lines cannot disagree. docs/filters.md describes the fields and their order.
struct View {
  std::string metric;
  Granularity granularity = Granularity::filefunctions;

  // pprof's options, with pprof's meaning.
  std::string focus;
  std::string ignore;
  std::string hide;
  std::string show;
  std::string show_from;
  std::string prune_from;
  std::string tag_focus;
  std::string tag_ignore;
  std::string tag_show;
  std::string tag_hide;
  std::vector<std::string> tag_root;
  std::vector<std::string> tag_leaf;
  bool no_inlines = false;
  bool show_columns = false;
  bool relative_percentages = false;
  bool mean = false;
  bool drop_negative = false;
  /// These two affect only printed text.
  double divide_by = 1;
  std::string unit;

  std::optional<TimeRange> time_range;
  /// Makes the view a comparison, of `time_range` with this.
  std::optional<TimeRange> base_range;
  /// Keeps only the threads with one of these ids or names.
  std::vector<std::string> threads;

  /// Further patterns for `focus`: a stack must match each.
  std::vector<std::string> also_focus;
  bool native_frames = false;
  /// Lists the rows of a comparison that cancel exactly.
  bool keep_unchanged = false;

  // Transforms. None of them changes the total.
  /// Charges frames outside the workspace to their nearest caller inside it.
  bool only_my_code = false;
  /// The root-most frame that matches takes the cost of all that it calls, as its own.
  std::string collapse;
  /// `PATTERN` or `PATTERN->NAME`; a frame joins the first group that matches it.
  std::vector<std::string> groups;
  /// Groups the frames that `groups` leaves.
  GroupBy group_by = GroupBy::none;
  /// A group shows as the function through which it was entered.
  bool keep_entry = false;
  Recursion collapse_recursion = Recursion::none;
  /// Folds leaves whose total is under this percentage into their callers.
  double fold_percent = 0;
  /// Trees and stacks start from the leaves. Self and total of a function or line stay as they are.
  bool invert = false;
};

/// The view for pictures that show time and threads themselves.
inline View untimed(View view) {
  view.time_range = view.base_range = std::nullopt;
  view.threads.clear();
  view.invert = false;
  return view;
}

}  // namespace emberline
