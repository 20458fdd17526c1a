#pragma once
#include <functional>

namespace emberline::platform {

/// Makes a write to a closed pipe, or past `ulimit -f`, fail with an error. By default either one
/// ends the process.
void report_failed_writes_as_errors();

/// Calls `handle(signal)`, on a thread of its own, the first time that the process is asked to end,
/// as by Ctrl+C or `kill`. The handler must then end the process. Call this at most once.
void on_termination_request(std::function<void(int signal)> handle);

/// Ends the process as `signal` would have, so that a shell sees that it was interrupted.
[[noreturn]] void end_by_signal(int signal);

}  // namespace emberline::platform
