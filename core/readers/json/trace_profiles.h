#pragma once
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/readers/json/v8_profile.h"

namespace emberline {

/// The `pid` and `tid` of a trace's event, as the reader's numbers for their texts. Some writers
/// use names for them.
using TraceThread = std::pair<std::uint32_t, std::uint32_t>;

/// The V8 CPU profiles within a Chrome trace. A `Profile` event begins one, and the `ProfileChunk`
/// events with the same `pid` and `id` continue it. Old traces have a whole profile in each
/// `CpuProfile` event.
class TraceProfiles {
 public:
  /// The `args.data` of one event.
  struct Piece {
    v8::Profile profile;
    /// The position of `source` among those that are preferred, or more if it is none of them.
    std::size_t rank = SIZE_MAX;
  };

  explicit TraceProfiles(JsonContext& context) : context_(context), functions_(context) {}

  void read_piece(Piece& piece);
  /// Reads the trace's `metadata.sourceMaps`.
  void read_source_maps();
  /// Keeps `piece` if `event` is the name of a profile's event.
  void offer(std::string_view event, TraceThread thread, std::uint32_t id, std::int64_t time,
             Piece& piece);
  /// Adds the samples of all profiles, and sets the quality of the lines if there are any.
  void build(const std::function<LabelSetId(TraceThread)>& labels_of, LongSample& long_sample);

 private:
  struct Recording {
    std::optional<TraceThread> thread;
    std::size_t rank = SIZE_MAX;
    /// Each with the time of its event.
    std::vector<std::pair<std::int64_t, v8::Profile>> pieces;
  };
  struct Joined {
    TraceThread thread;
    std::size_t rank = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    v8::Profile profile;
  };

  std::vector<Joined> join_pieces();
  std::vector<Joined> without_overlaps(std::vector<Joined> all);

  JsonContext& context_;
  v8::Functions functions_;
  /// Keyed by process, by the event's `id`, and for a `CpuProfile` by a number of its own.
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::size_t>, Recording> recordings_;
};

}  // namespace emberline
