#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/trees.h"
#include "core/readers/json/format.h"
#include "core/readers/json/scripts.h"

namespace emberline::v8 {

/// The functions of all the V8 profiles in one document.
class Functions {
 public:
  /// Lines and columns count from 1, and 0 is unknown.
  struct Recorded {
    StringId name{};
    StringId url{};
    std::int32_t line = 0;
    std::int32_t column = 0;
  };
  struct Function {
    Recorded recorded;
    // Set by `resolve`.
    const Script* script = nullptr;
    /// With no line.
    Frame frame;
    std::int32_t start_line = 0;
    bool is_root = false;
  };

  explicit Functions(JsonContext& context) : context_(context) {}

  StringId string(std::string_view text);
  std::uint32_t add(const Recorded& recorded);
  /// Maps them to their sources, once all have been added.
  void resolve();
  const Function& operator[](std::uint32_t number) const { return functions_[number]; }

 private:
  JsonContext& context_;
  StringPool strings_;
  std::vector<Function> functions_;
  boost::unordered_flat_map<std::tuple<StringId, StringId, std::int32_t, std::int32_t>,
                            std::uint32_t>
      numbers_;
  std::map<StringId, Script> scripts_;
};

struct Tick {
  std::int32_t line = 0;
  std::int64_t count = 0;
};

/// A CPU or heap profile, or a piece of one from a trace, as the file has it.
struct Profile {
  static constexpr std::uint32_t kNoId = UINT32_MAX;

  struct Node {
    std::uint32_t id = kNoId;
    std::uint32_t function = 0;
    /// Of a node that is nested in its parent, as a row.
    std::uint32_t parent = kNoParent;
    /// `hitCount`, or in a heap `selfSize`.
    std::int64_t self = 0;
    std::vector<Tick> ticks;
  };

  /// Reads the value of `key`, if it is one of a profile's.
  bool take(std::string_view key, JsonContext& context, Functions& functions);
  void append(const Profile& piece);
  /// The row of each node's parent, and of each sample's node (`kNoId` if there is none).
  std::vector<std::uint32_t> link();

  std::vector<Node> nodes;
  /// The ids of a parent and its child.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  std::vector<std::uint32_t> samples;
  /// In nanoseconds: each since the sample before, or in the old form absolute.
  std::vector<std::int64_t> times;
  /// Traces give each sample its line.
  std::vector<std::int32_t> lines;
  std::optional<Decimal> start;
  std::optional<Decimal> end;
  bool nested = false;
  bool is_heap = false;
  bool absolute_times = false;
};

/// Sharing a node's time among its lines splits a few samples. Growing a column for those would
/// hold it twice for a moment, while room that stays unused costs nothing.
inline std::size_t with_room_to_split(std::size_t samples) { return samples + samples / 8; }

/// Adds a CPU profile's samples. Each lasts until the next, and a node's are shared among its lines
/// by their ticks. `functions` must have been resolved.
void add_cpu_profile(Profile profile, const Functions& functions, LabelSetId labels,
                     bool lines_known, JsonContext& context);

/// Whether the profile says anything of lines. One that does not is placed where functions start.
bool has_lines(const Profile& profile);

/// Each node's stack, for a parent given by `parents`.
std::vector<StackId> node_stacks(const Profile& profile, std::vector<std::uint32_t>& parents,
                                 const Functions& functions, bool on_first_lines,
                                 ReadContext& context);

}  // namespace emberline::v8
