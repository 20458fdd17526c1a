#include "core/view/idle.h"

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/model/bare_name.h"
#include "core/model/times.h"

namespace emberline {
namespace {

// Each pattern must match all of a function's name, without its parameters. A Python function's
// name comes after its file's, as in `threading.py:wait`.

/// Functions that do nothing but wait for work, whatever they call to do so.
constexpr const char* kWaitsForWork =
    // V8, and the kernels' idle tasks
    R"(\(idle\)|do_idle|cpu_idle_loop|cpuidle_idle_call)"
    // Java's pools, and the threads of the JDK
    R"(|java\.util\.concurrent\.(ThreadPoolExecutor\.getTask|ForkJoinPool\.awaitWork))"
    R"(|java\.lang\.ref\.(Reference\.waitForReferencePendingList|(Native)?ReferenceQueue\.remove))"
    R"(|jdk\.jfr\.internal\.PlatformRecorder\.takeNap|.*\.QueuedThreadPool\$Runner\.idleJobPoll)"
    R"(|.*\.ReservedThreadExecutor\$ReservedThread\.(reservedWait|waitForTask))"
    R"(|org\.apache\.tomcat\.util\.threads\.ThreadPoolExecutor\.getTask)"
    R"(|io\.netty\.channel\.\w+\.\w+(EventLoop|IoHandler)\.(select|epollWait\w*|kqueueWait))"
    R"(|kotlinx\.coroutines\.scheduling\.CoroutineScheduler\$Worker\.park)"
    // HotSpot's own threads
    R"(|CompileQueue::get|VMThread::wait_for_operation|WatcherThread::sleep|os::signal_wait)"
    R"(|CallJavaMainInNewThread|ContinueInNewThread0)"
    // The pools and event loops of macOS and Android
    R"(|__workq_kernreturn|__CFRunLoopServiceMachPort|android\.os\.MessageQueue\.nativePollOnce)"
    // Rust, .NET, Node.js
    R"(|rayon_core::sleep::Sleep::sleep|tokio::runtime::scheduler::.*::Context::park(_timeout)?)"
    R"(|.*LowLevelLifoSemaphore\.Wait\w*|node::TaskQueue<.*>::BlockingPop|node::TaskQueue::BlockingPop)";

/// Loops that take work and run it. A stack is idle if such a loop calls nothing but `kWaits`.
constexpr const char* kWorkLoops =
    R"(thread\.py:_worker|pool\.py:(worker|_handle_(workers|tasks|results))|queues\.py:_feed)"
    R"(|process\.py:(_process_worker|wait_result_broken_or_wakeup)|base_events\.py:_run_once)"
    R"(|socketserver\.py:serve_forever)"
    R"(|java\.util\.TimerThread\.mainLoop|java\.util\.concurrent\.DelayScheduler\.loop)"
    R"(|jdk\.jfr\.internal\.PlatformRecorder\.periodicTask)"
    R"(|\w+Thread::(\w+_thread_entry|run_service)|NMethodSweeper::sweeper_loop|Profiler::timerLoop|Threads::destroy_vm)"
    R"(|(GangWorker::(run|loop)|WorkerThread::run|WorkerTaskDispatcher::worker_run_task))"
    R"(|G1\w+Thread::(sleep_before_next_cycle|wait_for_\w+)|StringDedup::Processor::wait_for_requests)"
    R"(|System\.Threading\.(PortableThreadPool\.GateThread\.GateThreadStart|TimerQueue\.TimerThread))"
    R"(|uv__io_poll|tokio::runtime::blocking::pool::Inner::run)"
    R"(|runtime\.(gcBgMarkWorker|bgsweep|bgscavenge|forcegchelper|runfinq|runFinalizers|runCleanups))"
    R"(|runtime\.updateMaxProcsGoroutine|testing\.\(\*[TB]\)\.(Run|Parallel|run1|doBench))"
    R"(|testing\.tRunner\.func1)";

/// Ways to block a thread.
constexpr const char* kWaits =
    R"((threading|queue|queues|selectors|connection|synchronize|windows_events)\.py:.*)"
    R"(|java\.lang\.Object\.wait0?|java\.util\.concurrent\.locks\..*|jdk\.internal\.misc\.Unsafe\.park)"
    R"(|JVM_MonitorWait|Unsafe_Park|(\w+::)+(wait\w*|park|sleep)|.*wait_for_task)"
    R"(|_*(GI_+)?(pthread_cond\w*|futex\w*|(new_)?sem_\w*wait\w*|lll_lock_wait|pthread_mutex_cond_lock)([.@].*)?)"
    R"(|_*(GI_+)?(e?poll|epoll_p?wait|kevent|syscall|psynch_cvwait|\w*syscall_cancel\w*)([.@].*)?)"
    R"(|System\.Threading\.(WaitHandle|Thread)\.(Wait|Sleep).*)"
    R"(|std::(sys|sync)::.*|parking_lot(_core)?::.*)"
    R"(|runtime\.(gopark\w*|chanrecv\d?|\(\*scavengerState\)\.(park|sleep)))";

enum class IdleRole : std::uint8_t { works, waits_for_work, work_loop, waits };

Column<FunctionId, IdleRole> idle_roles(const Symbols& symbols) {
  static const Regex kFirst(kWaitsForWork, "");
  static const Regex kSecond(kWorkLoops, "");
  static const Regex kThird(kWaits, "");
  Column<FunctionId, IdleRole> roles;
  for (const Function& function : symbols.functions) {
    const std::string_view whole = symbols.strings[function.name];
    const std::string_view file = base_name(symbols.strings[function.file]);
    // These have parentheses that start no parameters.
    std::string name(whole == kIdle || whole.find(".(*") != npos ? whole : bare_name(whole));
    if (file.ends_with(".py")) name = std::string(file) + ":" + name.substr(name.rfind('.') + 1);
    roles.add(kFirst.matches_whole(name)    ? IdleRole::waits_for_work
              : kSecond.matches_whole(name) ? IdleRole::work_loop
              : kThird.matches_whole(name)  ? IdleRole::waits
                                            : IdleRole::works);
  }
  return roles;
}

/// The C library's functions often have no names, and the kernel's have a great many.
bool is_system_code(const Symbols& symbols, const Location& location) {
  const std::string_view binary =
      base_name(symbols.strings[symbols.mappings[location.mapping].file]);
  const bool is_unnamed = symbols.frames[location.frames.front()].function == FunctionId::unknown;
  return binary.starts_with("[kernel") || (is_unnamed && binary.starts_with("libc."));
}

}  // namespace

bool may_have_idle_time(const Profile& profile) {
  return std::ranges::any_of(profile.metrics, [](const Metric& metric) {
    return step_nanos(metric) > 0 || metric.name == "samples";
  });
}

IdleStacks::IdleStacks(const Profile& profile) : places_(profile.stacks.caller.size()) {
  const Symbols& symbols = profile.symbols;
  const Column<FunctionId, IdleRole> roles = idle_roles(symbols);
  // Callers come before their callees, so each stack continues from its caller's place.
  for (const StackId stack : ids(places_, 1)) {
    FunctionId place = places_[profile.stacks.caller[stack]];
    const Location& location = symbols.locations[profile.stacks.location[stack]];
    for (const FrameId frame : location.frames) {
      if (roles[place] == IdleRole::waits_for_work) break;
      const FunctionId function = symbols.frames[frame].function;
      if (roles[function] == IdleRole::waits_for_work || roles[function] == IdleRole::work_loop) {
        place = function;
      } else if (place != FunctionId::unknown && roles[function] == IdleRole::works &&
                 !is_system_code(symbols, location)) {
        place = FunctionId::unknown;
      }
    }
    places_[stack] = place;
  }
}

std::vector<bool> IdleStacks::of_samples(const SampleTable& samples) const {
  std::vector<bool> idle(samples.size());
  for (std::size_t s = 0; s < idle.size(); ++s)
    idle[s] = places_[samples.stack[s]] != FunctionId::unknown;
  return idle;
}

}  // namespace emberline
