#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/readers/pprof/records.h"

namespace emberline::pprof {

/// Stacks that the decoding thread passes to the building thread.
struct StackBatch {
  struct Stack {
    /// How many outermost locations this stack has in common with the previous one. Those are left
    /// out of `locations`.
    std::uint32_t shared = 0;
    /// The other locations, leaf first, run from the previous stack's `end` to this index.
    std::uint32_t end = 0;
  };
  std::vector<Stack> stacks;
  /// Only the first `used()` entries are valid. The vector keeps its size between batches, so that
  /// it is not filled with zeros again.
  std::vector<LocationId> locations;

  std::size_t used() const { return stacks.empty() ? 0 : stacks.back().end; }
};

/// Decodes the location ids of successive samples. They make up most of a large file, so this is
/// written for speed.
class StackDecoder {
 public:
  explicit StackDecoder(LocationNumbers& numbers) : numbers_(numbers) {}

  /// Adds to `batch` the stack whose ids, leaf first, are the varints in `packed`. Returns false
  /// and adds no stack if they are malformed.
  bool decode(std::string_view packed, StackBatch& batch);

 private:
  std::uint32_t drop_shared(std::string_view& packed) const;
  LocationId* decode_short(std::string_view packed, LocationId* out);
  LocationId* decode_any(std::string_view packed, LocationId* out);

  LocationNumbers& numbers_;
  /// The packed ids of the previous stack.
  std::string previous_;
};

}  // namespace emberline::pprof
