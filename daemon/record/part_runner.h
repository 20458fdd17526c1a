#pragma once
#include <string_view>

#include "daemon/record/session.h"

// `go test` and Cargo build programs and then run them. To profile each program and none of the
// build, they are told to start it through `emberline record-part WORK_FOLDER PROGRAM ARGUMENTS…`.
namespace emberline::record {

inline constexpr std::string_view kPartRunner = "record-part";

/// How to run a program under a profiler. `{part}` in a word becomes the path of a new part,
/// without an ending.
struct Wrapping {
  /// The words that go before the program, and between it and its arguments.
  Words before;
  Words after;
  /// See `Subject::keep_programs_in`.
  std::string keep_programs_in;
};
EMBERLINE_OPTIONS(Wrapping, (), (before, after, keep_programs_in))

/// Runs the session's command wrapped or, if it is `go test`, `go run` or Cargo, has it wrap each
/// program that it starts.
void run_wrapped(Session& session, const Wrapping& wrapping);

/// Is `emberline record-part`. `arguments` follow that word. Returns the program's exit status.
int run_part(const Words& arguments);

}  // namespace emberline::record
