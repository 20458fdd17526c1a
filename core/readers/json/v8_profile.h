#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/trees.h"
#include "core/readers/json/format.h"
#include "core/readers/json/long_sample.h"
#include "core/readers/json/scripts.h"

// V8's CPU profiles (`.cpuprofile`) are written by Node, Deno and Chrome's DevTools. They hold a
// call tree, the node of each sample, and the microseconds between samples:
//
//     {"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
//                {"id": 2, "callFrame": {"functionName": "f", "url": "a.js", "lineNumber": 3},
//                 "hitCount": 2, "positionTicks": [{"line": 5, "ticks": 2}]}],
//      "startTime": 0, "endTime": 300, "samples": [2, 2], "timeDeltas": [100, 100]}
//
// A `callFrame` gives only where the function starts. The "ticks" count a node's samples by line,
// but do not say which sample was on which line.
//
// Heap profiles (`.heapprofile`) and the old form of CPU profile nest their nodes under `head`. A
// heap's nodes have a `selfSize` in bytes. The old form has absolute `timestamps`.
namespace emberline::v8 {

/// The distinct functions of all V8 profiles in one document, numbered from 0.
class Functions {
 public:
  /// A function as the file describes it. The strings are from `string`. The line and column of its
  /// start count from 1, and 0 means unknown.
  struct Recorded {
    StringId name{};
    StringId url{};
    std::int32_t line = 0;
    std::int32_t column = 0;
  };
  struct Function {
    Recorded recorded;
    // The remaining fields are set by `resolve`.
    const Script* script = nullptr;
    /// The function's frame in the profile, without a line.
    Frame frame;
    /// The first line, after any source map was applied. 0 if the function's lines are not known,
    /// as for a built-in or for code that was compiled in memory.
    std::int32_t start_line = 0;
    /// Whether this is V8's `(root)`, which is left out of stacks.
    bool is_root = false;
  };

  explicit Functions(JsonContext& context) : context_(context) {}

  StringId string(std::string_view text);
  /// Returns the function's number, which is the same for equal descriptions.
  std::uint32_t add(const Recorded& recorded);
  /// Reads one entry of `metadata.sourceMaps`, in which DevTools saves a script's map in a trace.
  void read_source_map();
  /// Applies source maps, adds the functions to the profile, and names the runtime as its writer.
  /// Call it once, after the last `add`.
  void resolve();
  const Function& operator[](std::uint32_t number) const { return functions_[number]; }

 private:
  /// Sets each function's script, and returns the scripts that were compiled in memory.
  std::set<const Script*> find_scripts();

  JsonContext& context_;
  StringPool strings_;
  std::vector<Function> functions_;
  boost::unordered_flat_map<std::tuple<StringId, StringId, std::int32_t, std::int32_t>,
                            std::uint32_t>
      numbers_;
  std::map<StringId, Script> scripts_;
};

/// How many of a node's samples were on one line of the generated code.
struct Tick {
  std::int32_t line = 0;
  std::int64_t count = 0;
};

/// A CPU or heap profile as the file has it, or one piece of a profile from a trace.
struct Profile {
  static constexpr std::uint32_t kNoId = UINT32_MAX;

  struct Node {
    std::uint32_t id = kNoId;
    std::uint32_t function = 0;
    /// The parent's index in `nodes`, if the file nests this node in it. Otherwise see `edges`.
    std::uint32_t parent = kNoParent;
    /// The node's `hitCount`, or in a heap profile its `selfSize`.
    std::int64_t self = 0;
    std::vector<Tick> ticks;
  };

  /// Reads the value of `key` and returns true, if that is one of a V8 profile's keys.
  bool take(std::string_view key, JsonContext& context, Functions& functions);
  /// Adds the next piece of a profile from a trace.
  void append(const Profile& piece);
  /// Resolves ids to indexes in `nodes`; call it only once. Returns each node's parent, and
  /// replaces each id in `samples` with an index, or with `kNoId` if no node has that id.
  std::vector<std::uint32_t> link();
  /// The times of the first and the last sample in nanoseconds, on the clock of `start`.
  std::pair<std::int64_t, std::int64_t> sampled_interval() const;
  /// Converts `start` or `end`, which are in microseconds, or in seconds in the old form.
  std::optional<std::int64_t> nanos(const std::optional<Decimal>& time) const {
    return time ? time->scaled(nested ? 9 : 3) : std::nullopt;
  }

  std::vector<Node> nodes;
  /// The (parent, child) pairs of ids, from the nodes' `children` and `parent` keys.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  std::vector<std::uint32_t> samples;
  /// Each sample's time in nanoseconds: since the previous sample, unless `absolute_times` is set.
  std::vector<std::int64_t> times;
  /// Each sample's line. Only traces have this.
  std::vector<std::int32_t> lines;
  std::optional<Decimal> start;
  std::optional<Decimal> end;
  /// Whether the nodes came from `head`.
  bool nested = false;
  bool is_heap = false;
  bool absolute_times = false;
};

/// How many entries to reserve for a column of `samples` samples. Sharing time among lines splits a
/// few samples in two. Growing a full column for them would briefly need twice its memory, while
/// reserved pages that are never touched cost nothing.
inline std::size_t with_room_to_split(std::size_t samples) { return samples + samples / 8; }

/// Adds a CPU profile's samples to the metrics `samples` and `time`. Each sample lasts until the
/// next, and a node's cost is shared among its lines in proportion to their ticks. If `lines_known`
/// is false, costs go to the lines where functions start. `functions` must be resolved.
void add_cpu_profile(Profile profile, const Functions& functions, LabelSetId labels,
                     bool lines_known, LongSample& long_sample, JsonContext& context);

/// Whether the profile has ticks, or lines for its samples.
bool has_lines(const Profile& profile);

/// Returns each node's stack, given the result of `Profile::link`. With `on_first_lines`, each
/// frame is on its function's first line; otherwise frames have no line.
std::vector<StackId> node_stacks(const Profile& profile, std::vector<std::uint32_t>& parents,
                                 const Functions& functions, bool on_first_lines,
                                 ReadContext& context);

}  // namespace emberline::v8
