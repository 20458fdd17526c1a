#pragma once
#include <filesystem>
#include <string>

#include "core/load/load.h"
#include "daemon/record/session.h"
#include "protocol/record_methods.h"

// `emberline record`: runs a program under a profiler, and saves one profile of all its processes.
namespace emberline::record {

struct RecordRequest {
  Subject subject;
  RecordOptions options;
  /// The file to write. If it is empty, the recording goes into a store; see store.h.
  std::filesystem::path output;
  /// The limits and the options for reading the profiler's files.
  LoadRequest load;
  /// How many of the hottest lines and functions the result lists.
  std::uint32_t rows = 10;
};

/// A run that gave no profile has an `error` in the result. Throws for a mistake in the request,
/// and if the terminal is closed.
Recorded record(RecordRequest request);

/// The user's processes that a profiler of this system can attach to.
RunningProcesses running_processes();

}  // namespace emberline::record
