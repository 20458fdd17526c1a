#pragma once
#include <vector>

#include "core/model/profile_builder.h"

namespace emberline {

/// Removes an allocator's own frames from the leaves of stacks. Otherwise `malloc` would have all
/// the self cost, and the line that called it none.
class AllocatorFrames {
 public:
  explicit AllocatorFrames(ProfileBuilder& out) : out_(out) {}

  /// Returns the stack without the innermost locations that belong to an allocator, by their
  /// function or their library. A stack that has no others stays as it is.
  StackId strip(StackId stack);

  /// Strips every sample, for a profile of nothing but allocations. The load then also drops the
  /// allocator's functions that were inlined, or that have no names until it finds their binary.
  void strip_all();

 private:
  bool is_allocator(LocationId location);

  enum class Verdict : std::uint8_t { unknown, allocator, other };
  ProfileBuilder& out_;
  Column<LocationId, Verdict> verdicts_;
};

}  // namespace emberline
