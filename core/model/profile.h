#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/ids.h"
#include "core/base/limits.h"
#include "core/model/recording.h"
#include "core/model/source_checksums.h"
#include "core/model/string_pool.h"

// The in-memory form of a profile, whatever format it was read from. As in pprof's format, the
// tables refer to each other by id:
//
//   sample -> stack -> locations -> frames -> function
//      |                   `-> mapping
//      `-> label set
namespace emberline {

enum class MappingId : std::uint32_t { none = 0 };
enum class FunctionId : std::uint32_t { unknown = 0 };
enum class FrameId : std::uint32_t { none = 0 };
enum class LocationId : std::uint32_t { none = 0 };
enum class StackId : std::uint32_t { empty = 0 };
enum class LabelSetId : std::uint32_t { empty = 0 };

/// A binary that was loaded into the profiled process, or a module that is known only by name.
struct Mapping {
  StringId file{};
  StringId build_id{};
  /// The addresses [start, limit) held the file's bytes from `offset` on. All are 0 if unknown.
  std::uint64_t start = 0;
  std::uint64_t limit = 0;
  std::uint64_t offset = 0;
  // As in pprof, these say what the mapping's locations already have and need no look-up for.
  bool has_functions = false;
  bool has_filenames = false;
  bool has_line_numbers = false;
  bool has_inline_frames = false;
};

struct Function {
  /// The name to show, which loading demangles.
  StringId name{};
  /// The recorded path of the file that defines the function. Its frames may lie in other files.
  StringId file{};
  /// The line where the definition starts; 0 if unknown.
  std::int32_t start_line = 0;
  /// The name as the linker has it, usually mangled. Empty if the profile gives none.
  StringId system_name{};

  bool operator==(const Function&) const = default;
};

/// Bits of `Frame::flags`.
enum FrameFlag : std::uint8_t {
  kNativeFrame = 1,    ///< A managed runtime's own C code, hidden unless the view asks for it.
  kGcFrame = 2,        ///< Collects garbage, or is the nearest visible caller of code that does.
  kDispatchFrame = 4,  ///< Dispatches a call at run time, or is the nearest visible caller.
  kInlinedFrame = 8,   ///< Was inlined, but its format gives it a location of its own.
};

/// One entry of a call stack: a function, and the position in it that was executing.
struct Frame {
  FunctionId function{};
  /// The recorded path of the file that `line` is in. If a reader leaves it empty, the builder
  /// fills in the function's file.
  StringId file{};
  /// Lines and columns count from 1, and 0 means unknown.
  std::int32_t line = 0;
  std::int32_t column = 0;
  std::uint8_t flags = 0;
  /// The location that this frame belongs to. The builder sets it.
  LocationId location{};
};

/// A point in the program, such as one machine address. A location has several frames if calls were
/// inlined there. Formats without addresses have one location for each distinct frame.
struct Location {
  std::uint64_t address = 0;
  MappingId mapping{};
  /// The frames, outermost caller first. There is always at least one: a location without symbols
  /// has a frame of `FunctionId::unknown`.
  IdRange<FrameId> frames;
};

/// The tables that describe the profiled code. Index 0 of each table is a blank entry that stands
/// for "none", so every id can be looked up without a check.
struct Symbols {
  StringPool strings;
  Column<MappingId, Mapping> mappings{Mapping{}};
  Column<FunctionId, Function> functions{Function{}};
  Column<FrameId, Frame> frames{Frame{}};
  Column<LocationId, Location> locations{Location{.frames = {0, 1}}};

  const Function& function_of(FrameId id) const { return functions[frames[id].function]; }
  const Location& location_of(FrameId id) const { return locations[frames[id].location]; }
  std::size_t bytes() const;
};

/// Every distinct call stack and all its prefixes, as a tree that takes 8 bytes a node. Stack `i`
/// is the stack `caller[i]` with `location[i]` on top. `main;parse;lex` and `main;print` make:
///
///     id  caller  location  stands for
///     0   0       none      the empty stack
///     1   0       main      main
///     2   1       parse     main;parse
///     3   2       lex       main;parse;lex
///     4   1       print     main;print
///
/// The ids are in preorder. So a caller always has a lower id than its callees, and the stacks that
/// extend a stack follow it directly: the subtree of `main;parse` is the ids 2 to 3. Algorithms
/// rely on this to walk the tree with plain loops, however deep it is.
struct StackTable {
  Column<StackId, StackId> caller{StackId::empty};
  Column<StackId, LocationId> location{LocationId::none};
};

/// A key and value attached to a sample, such as its thread. The value is `text` or, if `text` is
/// empty, `number` in `unit`.
struct Label {
  StringId key{};
  StringId text{};
  std::int64_t number = 0;
  StringId unit{};

  bool is_number() const { return text == StringId::empty; }
  bool operator==(const Label&) const = default;
};

/// The distinct sets of labels, so that a sample needs only one id for all its labels. A key may
/// have several values in a set; they are adjacent and keep their recorded order.
struct LabelSets {
  std::vector<Label> labels;
  /// Set `i` is `labels[starts[i]]` up to `labels[starts[i + 1]]`. Set 0 is empty.
  std::vector<std::uint32_t> starts{0, 0};

  std::span<const Label> operator[](LabelSetId id) const {
    return {labels.data() + starts[index_of(id)], labels.data() + starts[index_of(id) + 1]};
  }
  IdRange<LabelSetId> all() const { return {0, static_cast<std::uint32_t>(starts.size() - 1)}; }
};

/// What the samples measure, such as `cpu` in `nanoseconds`. pprof calls it a sample type.
struct Metric {
  std::string name;
  std::string unit;
  /// Stored values are integers, and are divided by this to give `unit`s. It is above 1 if the
  /// input has fractions, so that 2.5 is stored as 25 with a scale of 10, and in the mean of
  /// several runs.
  std::int64_t scale = 1;
  /// False if its samples are sums over the whole run, so that their times mean nothing.
  bool has_times = true;
};

/// The lifetime of memory that the profile never sees freed.
inline constexpr std::int64_t kNeverFreed = INT64_MAX;

/// The samples, as parallel vectors with one element for each. The absolute values of a metric are
/// guaranteed to sum to at most INT64_MAX, so no sum over samples can overflow.
struct SampleTable {
  std::vector<StackId> stack;
  std::vector<LabelSetId> labels;
  /// `values[metric][sample]`. In a comparison this is the change: after minus before.
  std::vector<std::vector<std::int64_t>> values;
  /// In a comparison, `before[metric][sample]` is the sample's value in the baseline, so its value
  /// afterwards is `values + before`. Empty if the profile is not a comparison.
  std::vector<std::vector<std::int64_t>> before;
  /// When each sample starts, in nanoseconds after the earliest. The times are not sorted, and are
  /// empty if the format has none. A reader may count from any moment, since the builder shifts
  /// them.
  std::vector<std::int64_t> time;
  /// If the profile follows memory over time, a sample holds the amount `held` of
  /// `Metadata::held_metric` from its `time` on, for `lifetime` nanoseconds. Neither is negative.
  /// In any other profile both are empty.
  std::vector<std::int64_t> held;
  std::vector<std::int64_t> lifetime;

  bool is_held_at(std::size_t sample, std::int64_t moment) const {
    return time[sample] <= moment && moment - time[sample] < lifetime[sample];
  }
  std::size_t size() const { return stack.size(); }
  std::size_t bytes() const;
};

/// How far a profile's line numbers can be trusted.
enum class LineQuality {
  exact,
  self_only,       ///< Only the innermost frame of a stack has a line (V8's ticks).
  function_start,  ///< A line is only where its function starts (pstats, V8 heaps).
};

/// One of the heap profiles that a series was made from.
struct HeapSnapshot {
  /// The input's file name.
  std::string name;
  /// Where it is on the timeline, in nanoseconds.
  std::int64_t time = 0;
};

/// Facts about the profile as a whole. Most are the fields of the same name in pprof's format.
struct Metadata {
  /// The name of the format that the profile was read from.
  std::string format;
  /// The profiler or converter that wrote the input, such as `py-spy`. Empty if not recognised.
  std::string writer;
  /// When recording began, in nanoseconds since the Unix epoch; 0 if unknown.
  std::int64_t time_nanos = 0;
  std::int64_t duration_nanos = 0;
  /// The interval between samples, measured in `period_type`; 0 if unknown.
  std::int64_t period = 0;
  Metric period_type;
  /// The name of the metric to show first. Empty means the last metric.
  std::string default_metric;
  std::vector<std::string> comments;
  std::string doc_url;
  /// Regular expressions for function names. Loading removes a frame that matches `drop_frames` but
  /// not `keep_frames`, together with its callees.
  std::string drop_frames;
  std::string keep_frames;
  LineQuality line_quality = LineQuality::exact;
  /// Is not empty if the profiler may put a cost on a line near the true one. It then tells the
  /// user, in whole sentences, how far to trust the lines.
  std::string line_caveat;
  SourceChecksums source_checksums;
  /// The input holds only a call graph, so the stacks were estimated from it. Self costs are exact.
  bool estimated_stacks = false;
  /// When the earliest sample started, on the profiler's own clock. It lines up the profiles of one
  /// run's processes.
  std::int64_t first_sample_nanos = 0;
  /// The metric of what is in use at the end, if the profile also knows that for any other moment
  /// (see `SampleTable::held`). Otherwise it is empty.
  std::string held_metric;
  /// In order of time. Empty unless the profile was opened as a series.
  std::vector<HeapSnapshot> snapshots;
  /// Set if `emberline record` made the profile. In a comparison it is that of the later run.
  std::optional<Recording> recording;
};

/// pprof marks the baseline's samples in a comparison with a label of this key and the text `true`.
inline constexpr std::string_view kBaseLabel = "pprof::base";

/// One of the runs that a side of a comparison is the mean of. Its samples are those from `first`
/// up to, but not including, `last`.
struct Repeat {
  std::size_t first = 0;
  std::size_t last = 0;
  bool is_baseline = false;
};

/// How much one sample adds to a metric's stored values, on each side of a comparison. It is 0 if
/// the metric does not come from counting samples.
struct SampleWorth {
  double before = 0;
  double after = 0;
};

/// What a comparison of files must remember of its inputs to tell a change from noise.
struct ComparedInputs {
  /// Empty unless a side has several runs.
  std::vector<Repeat> repeats;
  /// One for each metric.
  std::vector<SampleWorth> worths;
  bool is_normalized = false;
};

/// A loaded profile. `ProfileBuilder` makes it, and it is immutable once the load has finished, so
/// any number of threads may query it without locks.
struct Profile {
  Metadata metadata;
  /// There is always at least one.
  std::vector<Metric> metrics;
  Symbols symbols;
  StackTable stacks;
  LabelSets label_sets;
  SampleTable samples;
  /// Empty unless the profile was opened with a baseline.
  ComparedInputs compared;
  /// The memory limit that the profile was loaded under. It also bounds what views build from it.
  std::uint64_t memory_limit = default_memory_limit();

  bool is_comparison() const { return !samples.before.empty(); }
  std::size_t bytes() const;
};

}  // namespace emberline
