#pragma once
#include <memory>
#include <span>
#include <string_view>

#include "daemon/record/session.h"

namespace emberline::record {

/// One way to record. Each has a file in profilers/, and a row in the table of profilers.cc.
struct Profiler {
  std::string_view name;
  /// See runtime.h. Of the profilers of one runtime and measure, the first that works is used.
  std::string_view runtime;
  /// Both throw `Unavailable` if the profiler cannot be used. `attach` is null if it never can.
  void (*start)(Session&) = nullptr;
  void (*attach)(Session&) = nullptr;
  /// What a user loses by it, as the end of a sentence. It is said when a better one has failed.
  std::string_view drawback;
  /// Whether this system has it, and whether it is used here without being asked for by name.
  bool exists_here = true;
  bool is_automatic = true;
  /// `start` and `attach` find it in their session.
  Measure measure = Measure::cpu;
};

/// The names of the profilers that this system has, and of their runtimes.
Words profiler_choices();

bool can_attach_to(std::string_view runtime);

struct ProfiledRun {
  const Profiler* profiler = nullptr;
  std::unique_ptr<Session> session;
};

/// Runs the subject under a profiler. `wanted` names one, or a runtime, or is empty or `auto` to
/// have that worked out. Throws `Unavailable` if no profiler can be used.
ProfiledRun run_profiler(Subject subject, std::string_view wanted);

void start_callgrind(Session& session);
void start_cprofile(Session& session);
void start_custom(Session& session);
void start_dhat(Session& session);
void start_dotnet(Session& session);
void start_go(Session& session);
void start_go_block(Session& session);
void start_go_memory(Session& session);
void start_go_mutex(Session& session);
void start_heaptrack(Session& session);
void start_jfr(Session& session);
void attach_jfr(Session& session);
void start_julia(Session& session);
void start_node(Session& session);
void start_perf(Session& session);
void attach_perf(Session& session);
void start_py_spy(Session& session);
void attach_py_spy(Session& session);
void start_python_sampler(Session& session);
void attach_python_sampler(Session& session);
void start_samply(Session& session);
void attach_samply(Session& session);
void start_tracemalloc(Session& session);

}  // namespace emberline::record
