#pragma once
#include <array>
#include <string_view>

#include <boost/describe/enum.hpp>

// The one list of a view's fields. `View` itself, its JSON, the cache keys, the command line's
// options and help, the "Active filters" line, the profile tab's controls and chips, and the
// property test's random views are all made from it. To add a filter, add an entry here, write its
// step, and run `scripts/build protocol-ts`.
namespace emberline {

/// The first step of an `Analysis` that reads a field. A step's result is cached under its own
/// fields and those of the steps that it builds on.
enum class ViewStep {
  /// Adds frames for labels to the profile's stacks.
  label_frames,
  /// Chooses the samples that count.
  samples,
  /// Shapes the frame tree, and may invent frames for it, such as one for a group.
  new_frames,
  /// Shapes the frame tree from the frames that there are.
  tree,
  weights,
  rows,
  /// Shapes the tree again, once the rows' costs are known.
  fold,
  /// Reports read the field themselves, and put it in their own cache keys.
  report,
};

/// What a field's value means, which decides how it is edited, printed and tested.
enum class FieldKind {
  flag,
  number,
  /// A value of an enumeration.
  choice,
  pattern,
  patterns,
  /// Such as `user=ann` or `bytes=1kb:4kb`.
  label_filter,
  label_filters,
  label_keys,
  /// Each is `PATTERN` or `PATTERN->NAME`.
  group_rules,
  /// A list of `RowFilter`.
  row_filters,
  time_range,
  /// One point in time.
  moment,
  threads,
  metric,
  unit,
};
BOOST_DESCRIBE_ENUM(FieldKind, flag, number, choice, pattern, patterns, label_filter, label_filters,
                    label_keys, group_rules, row_filters, time_range, moment, threads, metric, unit)

/// The headings under which people find the fields, in order.
inline constexpr std::string_view kDropSamples = "Drop samples";
inline constexpr std::string_view kTimeAndThreads = "Time and threads";
inline constexpr std::string_view kHideFrames = "Hide frames";
inline constexpr std::string_view kGroupAndSplit = "Group and split";
inline constexpr std::string_view kFigures = "Figures";
inline constexpr std::array kViewSections{kDropSamples, kTimeAndThreads, kHideFrames,
                                          kGroupAndSplit, kFigures};

/// Says that a field has no `chip`, or is not `printed_as` anything.
inline constexpr std::string_view kNotShown = "-";

/// What is known about a field of `View`. The first four members are required.
struct FieldInfo {
  ViewStep step;
  FieldKind kind;
  std::string_view section;
  /// Names the field's control in the filter editor.
  std::string_view label;
  /// The words that its chip starts with. By default they are the label.
  std::string_view chip;
  /// Its description in `--help`. By default it is the label.
  std::string_view help;
  /// Its name in the "Active filters" line. By default it is the field's own. For pprof's options
  /// we follow pprof, which spells some differently and leaves some out.
  std::string_view printed_as;
  /// A hint that is shown in an empty input.
  std::string_view example;
  /// The labels of a choice's values, in the enumeration's order, separated by `|`.
  std::string_view choices;
};

}  // namespace emberline

// Each entry is FIELD(type, name, default, members of FieldInfo). pprof's filters are in the order
// in which it prints them. docs/filters.md says in which order the fields apply.
// clang-format off
#define EMBERLINE_VIEW_FIELDS(FIELD) \
  FIELD(std::string, metric, {}, ViewStep::weights, FieldKind::metric, kFigures, "Metric", \
    .chip = kNotShown, \
    .help = "The metric, by name or from 0 (also --sample-index). Short forms: --inuse-space, " \
            "--inuse-objects, --alloc-space, --alloc-objects, --contentions, --total-delay, " \
            "--mean-delay", \
    .printed_as = kNotShown) \
  FIELD(Granularity, granularity, Granularity::filefunctions, ViewStep::rows, FieldKind::choice, \
    kGroupAndSplit, "Tell apart", \
    .chip = "By", \
    .help = "One row for each of: --functions (default), --filefunctions, --files, --lines, " \
            "--addresses", \
    .printed_as = kNotShown, \
    .choices = "Functions, by name alone|Functions|Files|Lines|Addresses") \
  FIELD(bool, show_columns, false, ViewStep::rows, FieldKind::flag, kGroupAndSplit, \
    "Tell a line's columns apart", \
    .chip = "By column", .printed_as = kNotShown) \
  \
  FIELD(std::string, focus, {}, ViewStep::samples, FieldKind::pattern, kDropSamples, \
    "Keep only stacks through", \
    .chip = "Only stacks through", .help = "Keep only stacks through a match", \
    .example = "A regex on names and files") \
  FIELD(std::vector<std::string>, also_focus, {}, ViewStep::samples, FieldKind::patterns, \
    kDropSamples, "And through each of these, one a line", \
    .chip = "And through", .help = "And through a match of this; may be repeated") \
  FIELD(std::string, ignore, {}, ViewStep::samples, FieldKind::pattern, kDropSamples, \
    "Drop stacks through", \
    .chip = "No stacks through", .help = "Drop stacks through a match") \
  FIELD(std::string, hide, {}, ViewStep::tree, FieldKind::pattern, kHideFrames, \
    "Hide frames, charging their callers", \
    .chip = "Hidden", .help = "Hide matching frames, and charge their callers") \
  FIELD(std::string, show, {}, ViewStep::tree, FieldKind::pattern, kHideFrames, \
    "Hide all frames but", \
    .chip = "Only frames", .help = "Hide all frames that do not match") \
  FIELD(std::string, show_from, {}, ViewStep::tree, FieldKind::pattern, kDropSamples, \
    "Start stacks at, dropping the others", \
    .chip = "Stacks start at", .help = "Start stacks at their first match, and drop the others") \
  FIELD(std::string, tag_focus, {}, ViewStep::samples, FieldKind::label_filter, kDropSamples, \
    "Keep only samples labelled", \
    .chip = "Only samples labelled", \
    .help = "Keep only samples with such a label: KEY=REGEX, or a range like bytes=1kb:", \
    .printed_as = "tagfocus", .example = "key=regex, or a range: bytes=1kb:4kb") \
  FIELD(std::string, tag_ignore, {}, ViewStep::samples, FieldKind::label_filter, kDropSamples, \
    "Drop samples labelled", \
    .chip = "No samples labelled", .help = "Drop samples with such a label", \
    .printed_as = "tagignore") \
  FIELD(std::vector<std::string>, keep_labels, {}, ViewStep::samples, FieldKind::label_filters, \
    kDropSamples, "Keep only these label values, one a line", \
    .chip = "Only samples with", \
    .help = "Like --tag-focus, but may be repeated: a sample needs one match for each key", \
    .example = "key=regex") \
  FIELD(std::vector<std::string>, drop_labels, {}, ViewStep::samples, FieldKind::label_filters, \
    kDropSamples, "Drop these label values, one a line", \
    .chip = "No samples with", .help = "Like --tag-ignore, but may be repeated") \
  FIELD(std::vector<RowFilter>, row_filters, {}, ViewStep::tree, FieldKind::row_filters, \
    kDropSamples, "Filters on one row", \
    .help = "Apply focus, ignore, hide, show_from or collapse to exactly one row, as in " \
            "'ignore name=parse file=a.c line=12'; may be repeated") \
  \
  FIELD(GroupBy, group_by, GroupBy::none, ViewStep::new_frames, FieldKind::choice, kGroupAndSplit, \
    "Group frames by", \
    .chip = "Grouped by", .help = "Group frames by package or module", \
    .choices = "Nothing|Package|Module") \
  FIELD(std::vector<std::string>, groups, {}, ViewStep::new_frames, FieldKind::group_rules, \
    kGroupAndSplit, "Group frames that match, one group a line", \
    .chip = "Group", .help = "Show matching frames as one group; may be repeated", \
    .example = "^runtime\\.->Go runtime") \
  FIELD(bool, keep_entry, false, ViewStep::tree, FieldKind::flag, kGroupAndSplit, \
    "Show a group as its entry point", \
    .chip = "Groups by entry point", \
    .help = "Show a group as the function through which it was entered") \
  FIELD(std::vector<std::string>, tag_root, {}, ViewStep::label_frames, FieldKind::label_keys, \
    kGroupAndSplit, "Split at the root by labels", \
    .chip = "Split by", .help = "Add a frame for each of these labels at the root", \
    .printed_as = kNotShown, .example = "Keys, with commas between") \
  FIELD(std::vector<std::string>, tag_leaf, {}, ViewStep::label_frames, FieldKind::label_keys, \
    kGroupAndSplit, "Split at the leaves by labels", \
    .chip = "Leaves split by", .help = "Add a frame for each of these labels at the leaf", \
    .printed_as = kNotShown) \
  FIELD(std::string, tag_show, {}, ViewStep::samples, FieldKind::pattern, kGroupAndSplit, \
    "Keep only the label keys", \
    .chip = "Only label keys", .help = "Keep only the labels with such a key", \
    .printed_as = "tagshow") \
  FIELD(std::string, tag_hide, {}, ViewStep::samples, FieldKind::pattern, kGroupAndSplit, \
    "Hide the label keys", \
    .chip = "Hidden label keys", .help = "Drop the labels with such a key", \
    .printed_as = "taghide") \
  FIELD(bool, invert, false, ViewStep::report, FieldKind::flag, kGroupAndSplit, \
    "Invert: start from the leaves", \
    .chip = kNotShown, .help = "Start stacks from their leaves", .printed_as = kNotShown) \
  \
  FIELD(std::optional<TimeRange>, time_range, {}, ViewStep::weights, FieldKind::time_range, \
    kTimeAndThreads, "Keep only the time", \
    .chip = "Time", .help = "Keep only this time, counted from the first sample: 1.5s:2s, 300ms:", \
    .example = "250ms - 1.5s") \
  FIELD(std::optional<TimeRange>, base_range, {}, ViewStep::weights, FieldKind::time_range, \
    kTimeAndThreads, "Compare it with the time", \
    .chip = "Compared with", .help = "Show the change from this time to --time-range") \
  FIELD(std::optional<std::int64_t>, held_at, {}, ViewStep::weights, FieldKind::moment, \
    kTimeAndThreads, "Keep only the memory held at", \
    .chip = "Held at", \
    .help = "Keep only the memory that was held at this time, if the profile knows of frees", \
    .example = "1.5s") \
  FIELD(std::vector<std::string>, threads, {}, ViewStep::samples, FieldKind::threads, \
    kTimeAndThreads, "Keep only these threads, one a line", \
    .chip = "Thread", .help = "Keep only this thread, by name or id; may be repeated", \
    .example = "A name, or NAME#TID") \
  FIELD(bool, drop_idle, false, ViewStep::samples, FieldKind::flag, kTimeAndThreads, \
    "Leave out idle threads", \
    .chip = "No idle threads", \
    .help = "Drop the samples in which a pool, an event loop or the runtime waits for work") \
  \
  FIELD(std::string, collapse, {}, ViewStep::tree, FieldKind::pattern, kHideFrames, \
    "Hide all that is called by", \
    .chip = "Callees hidden of", .help = "Charge all that a match calls to the match") \
  FIELD(std::string, prune_from, {}, ViewStep::tree, FieldKind::pattern, kHideFrames, \
    "Cut stacks after the last", \
    .chip = "Cut after", .help = "End stacks at their last match", \
    .example = "A regex on names, up to any parenthesis") \
  FIELD(double, fold_percent, 0, ViewStep::fold, FieldKind::number, kHideFrames, \
    "Fold leaves under this percentage into their callers", \
    .chip = "Leaves folded under (%)") \
  FIELD(Recursion, collapse_recursion, Recursion::none, ViewStep::tree, FieldKind::choice, \
    kHideFrames, "Collapse recursion", \
    .chip = "Recursion collapsed", .help = "Collapse direct or all recursion", \
    .choices = "No|Direct|Direct and indirect") \
  FIELD(bool, only_my_code, false, ViewStep::new_frames, FieldKind::flag, kHideFrames, \
    "Only my code: charge libraries to their callers", \
    .chip = "Only my code", \
    .help = "Charge code outside this folder to its nearest caller inside") \
  FIELD(bool, no_inlines, false, ViewStep::tree, FieldKind::flag, kHideFrames, \
    "Charge inlined frames to their callers", \
    .chip = "No inlined frames", .printed_as = kNotShown) \
  FIELD(bool, native_frames, false, ViewStep::tree, FieldKind::flag, kHideFrames, \
    "Show the runtime's native frames", \
    .chip = "With native frames") \
  \
  FIELD(bool, relative_percentages, false, ViewStep::weights, FieldKind::flag, kFigures, \
    "Percentages of what the filters keep", \
    .printed_as = kNotShown) \
  FIELD(bool, mean, false, ViewStep::weights, FieldKind::flag, kFigures, \
    "Means per event, in tables", \
    .chip = "Means", .help = "Divide by the first metric", .printed_as = kNotShown) \
  FIELD(bool, drop_negative, false, ViewStep::report, FieldKind::flag, kFigures, \
    "Leave out rows that shrank", \
    .printed_as = kNotShown) \
  FIELD(bool, keep_unchanged, false, ViewStep::report, FieldKind::flag, kFigures, \
    "List rows that did not change", \
    .printed_as = kNotShown) \
  FIELD(double, threshold, 5, ViewStep::report, FieldKind::number, kFigures, \
    "Least change that counts, in percent", \
    .chip = "Changes count from (%)", \
    .help = "In a comparison, the least change that counts, in percent (default 5)", \
    .printed_as = kNotShown) \
  FIELD(std::string, unit, {}, ViewStep::label_frames, FieldKind::unit, kFigures, "Unit", \
    .chip = "In", .help = "Print values in ms, MB and so on; auto picks one for each value", \
    .printed_as = kNotShown) \
  FIELD(double, divide_by, 1, ViewStep::report, FieldKind::number, kFigures, "Divide values by", \
    .chip = "Divided by", .help = "Divide printed values by N", .printed_as = kNotShown)
// clang-format on
