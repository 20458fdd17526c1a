#pragma once
#include <functional>

namespace emberline::platform {

/// Removes the system's surprises; `main` calls it first. A write to a closed pipe, or past
/// `ulimit -f`, then fails with an error instead of ending the process. On Windows, output is UTF-8
/// with plain line feeds, and paths may be of any length.
void prepare_process();

/// Calls `handle(signal)`, on a thread of its own, the first time that the process is asked to end,
/// as by Ctrl+C or `kill`. The handler must then end the process. Call this at most once.
void on_termination_request(std::function<void(int signal)> handle);

/// Ends the process as `signal` would have, so that a shell sees that it was interrupted.
[[noreturn]] void end_by_signal(int signal);

}  // namespace emberline::platform
