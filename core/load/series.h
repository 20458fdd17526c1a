#pragma once
#include <chrono>
#include <vector>

#include "core/load/combine.h"

namespace emberline {

inline constexpr std::size_t kFewestSnapshots = 3;

struct SnapshotInput {
  NamedProfile named;
  /// When its file was last written.
  std::chrono::system_clock::time_point written;
};

/// Makes one profile that follows memory over time from heap profiles of one process. Its metrics
/// are what is in use at the last snapshot and, if the inputs count it, `alloc_space`.
///
/// Snapshots are put in the order of their recorded times. Without those, names that differ only in
/// numbers are put in the order of the numbers, and other inputs stay as they were given. What a
/// stack loses from one snapshot to the next is taken from what it gained last.
///
/// Throws if there are too few inputs, or if one is not a heap profile.
Profile join_snapshots(std::vector<SnapshotInput> inputs, const Limits& limits, Warnings& warnings,
                       const std::stop_token& stop);

}  // namespace emberline
