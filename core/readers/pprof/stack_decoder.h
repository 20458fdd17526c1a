#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/readers/pprof/records.h"

namespace emberline::pprof {

/// Stacks on their way from the decoding thread to the building one.
struct StackBatch {
  struct Stack {
    /// How many of its outermost locations are the previous stack's, and are left out.
    std::uint32_t shared = 0;
    /// Its others, leaf first, run from the previous stack's end to here.
    std::uint32_t end = 0;
  };
  std::vector<Stack> stacks;
  /// Longer than `used()`, so that it need not be cleared.
  std::vector<LocationId> locations;

  std::size_t used() const { return stacks.empty() ? 0 : stacks.back().end; }
};

/// Decodes the location ids of one sample after another: most of a large file.
class StackDecoder {
 public:
  explicit StackDecoder(LocationNumbers& numbers) : numbers_(numbers) {}

  /// Adds the stack of these packed ids; false if they are malformed.
  bool decode(std::string_view packed, StackBatch& batch);

 private:
  std::uint32_t drop_shared(std::string_view& packed) const;
  LocationId* decode_short(std::string_view packed, LocationId* out);
  LocationId* decode_any(std::string_view packed, LocationId* out);

  LocationNumbers& numbers_;
  std::string previous_;
};

}  // namespace emberline::pprof
