#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/ids.h"
#include "core/base/limits.h"
#include "core/model/string_pool.h"

namespace emberline {

enum class MappingId : std::uint32_t { none = 0 };
enum class FunctionId : std::uint32_t { unknown = 0 };
enum class FrameId : std::uint32_t { none = 0 };
enum class LocationId : std::uint32_t { none = 0 };
enum class StackId : std::uint32_t { empty = 0 };
enum class LabelSetId : std::uint32_t { empty = 0 };

/// A binary or a module.
struct Mapping {
  StringId file{};
  StringId build_id{};
  std::uint64_t start = 0;
  std::uint64_t limit = 0;
  std::uint64_t offset = 0;
  bool has_functions = false;
  bool has_filenames = false;
  bool has_line_numbers = false;
  bool has_inline_frames = false;
};

struct Function {
  StringId name{};
  /// The function's home. Its frames may lie in other files.
  StringId file{};
  std::int32_t start_line = 0;
  /// The name as the linker has it; empty if the profile gives none.
  StringId system_name{};

  bool operator==(const Function&) const = default;
};

/// Bits of `Frame::flags`.
enum FrameFlag : std::uint8_t {
  kNativeFrame = 1,    ///< A managed runtime's own C code: hidden unless the view asks for it.
  kGcFrame = 2,        ///< Collects garbage, or is the nearest visible caller of code that does.
  kDispatchFrame = 4,  ///< Likewise for run-time dispatch.
  kInlinedFrame = 8,   ///< Inlined, in a format that cannot put it in its caller's location.
};

/// A place in the source: one entry of a location's chain of inlined calls.
struct Frame {
  FunctionId function{};
  /// The file that `line` is in. The builder fills in the function's home if it is empty.
  StringId file{};
  /// 1-based; 0 is unknown.
  std::int32_t line = 0;
  std::int32_t column = 0;
  std::uint8_t flags = 0;
  /// Set by the builder.
  LocationId location{};
};

struct Location {
  std::uint64_t address = 0;
  MappingId mapping{};
  /// Outermost first, and never empty: a location without symbols has one frame of
  /// `FunctionId::unknown`.
  IdRange<FrameId> frames;
};

/// What the code was. Row 0 of each table is a blank that stands for "none".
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

/// Row i is the stack `caller[i]` with `location[i]` on top; row 0 is the empty stack.
/// Rows are in preorder: a stack is followed directly by all the stacks that extend it.
struct StackTable {
  Column<StackId, StackId> caller{StackId::empty};
  Column<StackId, LocationId> location{LocationId::none};
};

/// Either text or, when `text` is empty, a number.
struct Label {
  StringId key{};
  StringId text{};
  std::int64_t number = 0;
  StringId unit{};

  bool is_number() const { return text == StringId::empty; }
  bool operator==(const Label&) const = default;
};

/// Interned sets of labels. Within a set, the values of one key are together, in recorded order.
struct LabelSets {
  std::vector<Label> labels;
  std::vector<std::uint32_t> starts{0, 0};

  std::span<const Label> operator[](LabelSetId id) const {
    return {labels.data() + starts[index_of(id)], labels.data() + starts[index_of(id) + 1]};
  }
  IdRange<LabelSetId> all() const { return {0, static_cast<std::uint32_t>(starts.size() - 1)}; }
};

struct Metric {
  std::string name;
  std::string unit;
  /// Values count 1/scale of the unit: a power of ten, above 1 only for fractional weights.
  std::int64_t scale = 1;
};

/// Parallel columns, one row a sample. The magnitudes of a metric's values sum to an int64, so no
/// sum over samples can overflow.
struct SampleTable {
  std::vector<StackId> stack;
  std::vector<LabelSetId> labels;
  /// `values[metric][sample]`. In a comparison this is the change: after minus before.
  std::vector<std::vector<std::int64_t>> values;
  /// In a comparison, the baseline's part of `values`; otherwise empty.
  std::vector<std::vector<std::int64_t>> before;
  /// When each starts, in nanoseconds from the first and in any order; empty if the format has no
  /// times. Readers may count from any moment.
  std::vector<std::int64_t> time;

  std::size_t size() const { return stack.size(); }
  std::size_t bytes() const;
};

/// How far a profile's line numbers can be trusted.
enum class LineQuality {
  exact,
  self_only,       ///< Leaves have their lines; callers have none (V8's ticks).
  function_start,  ///< A line is only where its function starts (pstats, V8 heaps).
};

struct Metadata {
  std::string format;
  std::int64_t time_nanos = 0;
  std::int64_t duration_nanos = 0;
  std::int64_t period = 0;
  Metric period_type;
  /// Empty means the last metric.
  std::string default_metric;
  std::vector<std::string> comments;
  std::string doc_url;
  std::string drop_frames;
  std::string keep_frames;
  LineQuality line_quality = LineQuality::exact;
  /// The file holds a call graph, so stacks are an estimate. Self costs are exact.
  bool estimated_stacks = false;
};

/// The label that pprof puts on the baseline's samples in a diff, with the text `true`.
inline constexpr std::string_view kBaseLabel = "pprof::base";

/// Made by `ProfileBuilder`, and immutable once a load has finished, so queries need no locks.
struct Profile {
  Metadata metadata;
  std::vector<Metric> metrics;
  Symbols symbols;
  StackTable stacks;
  LabelSets label_sets;
  SampleTable samples;
  /// The memory limit that the profile was loaded under. What views build from it obeys it too.
  std::uint64_t memory_limit = default_memory_limit();

  bool is_comparison() const { return !samples.before.empty(); }
  std::size_t bytes() const;
};

}  // namespace emberline
