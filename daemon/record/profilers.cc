#include "daemon/record/profilers.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/platform/process_list.h"
#include "daemon/record/runtime.h"

namespace emberline::record {
namespace {

constexpr bool kIsLinux = platform::kSystem == platform::System::linux_;

constexpr Profiler of_waiting(Profiler profiler) {
  profiler.measure = Measure::waiting;
  return profiler;
}

constexpr Profiler of_memory(Profiler profiler) {
  profiler.measure = Measure::memory;
  return profiler;
}

constexpr std::array kProfilers{
    Profiler{"go", "go", start_go},
    of_waiting({"go-block", "go", start_go_block}),
    of_waiting(
        {.name = "go-mutex", .runtime = "go", .start = start_go_mutex, .is_automatic = false}),
    of_memory({"go-memory", "go", start_go_memory}),
    Profiler{"py-spy", "python", start_py_spy, attach_py_spy},
    Profiler{"python-sampler", "python", start_python_sampler, attach_python_sampler,
             "is Python's own `profiling.sampling`, and knows no names of threads"},
    Profiler{"cProfile", "python", start_cprofile, nullptr,
             "has no line costs, counts waiting too, and makes small functions look slower"},
    of_waiting({"py-spy-wall", "python", start_py_spy, attach_py_spy}),
    of_waiting({"python-sampler-wall", "python", start_python_sampler, attach_python_sampler,
                "is Python's own `profiling.sampling`, and knows no names of threads"}),
    of_memory({"tracemalloc", "python", start_tracemalloc}),
    Profiler{"node", "node", start_node},
    of_waiting({"node-wall", "node", start_node}),
    of_memory({"node-memory", "node", start_node}),
    Profiler{"julia", "julia", start_julia},
    Profiler{"jfr", "java", start_jfr, attach_jfr},
    of_waiting({"jfr-wall", "java", start_jfr, attach_jfr}),
    of_memory({"jfr-memory", "java", start_jfr, attach_jfr}),
    Profiler{"dotnet", "dotnet", start_dotnet},
    of_waiting({"dotnet-wall", "dotnet", start_dotnet}),
    of_memory({"dotnet-memory", "dotnet", start_dotnet}),
    Profiler{"perf", "native", start_perf, attach_perf, "", kIsLinux},
    Profiler{"callgrind", "native", start_callgrind, nullptr,
             "counts instructions and not time, and is many times slower", kIsLinux},
    Profiler{"samply", "native", start_samply, attach_samply, "", true, !kIsLinux},
    of_waiting({"perf-wall", "native", start_perf, attach_perf, "", kIsLinux}),
    of_waiting({"samply-wall", "native", start_samply, attach_samply, "", !kIsLinux}),
    of_memory({"heaptrack", "native", start_heaptrack, nullptr, "", kIsLinux}),
    of_memory({"dhat", "native", start_dhat, nullptr, "has no timeline, and is many times slower",
               kIsLinux}),
    Profiler{"custom", "custom", start_custom},
};

/// The runtime of the profiler or the runtime that is called `wanted`.
std::string_view runtime_named(std::string_view wanted) {
  for (const Profiler& profiler : kProfilers) {
    if (profiler.exists_here && (profiler.name == wanted || profiler.runtime == wanted))
      return profiler.runtime;
  }
  throw bad_field("profiler", fmt::format("this system has no profiler {}; the choices are {}",
                                          quoted_excerpt(wanted), join(profiler_choices(), ", ")));
}

/// Puts an interpreter in front of a command that starts with a script or an option. If the user
/// has not `named` the runtime, a script that is executable is left to its `#!` line.
void add_interpreter(Words& command, std::string_view runtime, bool named, const Session& machine) {
  const std::string first = command.front();
  const bool is_script = runtime_of_script(first) == runtime;
  const bool is_program = !machine.find(first).empty();
  std::error_code ignored;
  const bool is_argument = first.starts_with('-') || std::filesystem::exists(first, ignored);
  // An assembly may be marked as executable, but cannot run by itself.
  named |= runtime == "dotnet";
  if (is_program ? !(is_script && named) : !(is_script || is_argument)) return;
  Words interpreter;
  if (runtime == "python") {
    const std::string own = machine.find_in_project("python").string();
    interpreter = {!own.empty() ? own : platform::kIsWindows ? "python" : "python3"};
  } else if (runtime == "node") {
    interpreter = {first.ends_with("ts") && !machine.find("tsx").empty() ? "tsx" : "node"};
  } else if (runtime == "julia") {
    interpreter = {"julia", "--project=@."};
  } else if (runtime == "java") {
    interpreter = first.ends_with(".jar") ? Words{"java", "-jar"} : Words{"java"};
  } else if (runtime == "dotnet" && first.ends_with(".dll")) {
    interpreter = {"dotnet"};
  } else if (runtime == "dotnet" && is_script) {
    interpreter = {"dotnet", "run", "--configuration", "Release", "--project"};
    command.insert(command.begin() + 1, "--");
  }
  command = interpreter + command;
}

/// Also completes the subject's command, and throws if its program or its process is missing.
std::string_view runtime_of_subject(Subject& subject, std::string_view wanted) {
  const bool named = !wanted.empty();
  if (subject.command.empty()) {
    const auto process = platform::process_facts(subject.pid);
    if (!process) throw bad_input(fmt::format("there is no process {}", subject.pid));
    return named ? runtime_named(wanted) : runtime_of_process(*process);
  }
  const Session machine(subject);
  Words& command = subject.command;
  if (machine.find(command.front()).empty() && !machine.find("./" + command.front()).empty())
    command.front().insert(0, "./");
  const std::string_view runtime =
      named ? runtime_named(wanted) : runtime_of_command(command, machine.find(command.front()));
  add_interpreter(command, runtime, named, machine);
  machine.require(command.front());
  return runtime;
}

/// The profilers to try, best first. A name that is no runtime's stands for one profiler, unless
/// that one cannot take the measure that was asked for.
std::vector<const Profiler*> candidates(std::string_view runtime, std::string_view wanted,
                                        Measure measure) {
  std::vector<const Profiler*> found;
  for (const Profiler& profiler : kProfilers) {
    if (!profiler.exists_here || profiler.runtime != runtime) continue;
    if (profiler.name == wanted && wanted != runtime &&
        (measure == Measure::cpu || measure == profiler.measure))
      return {&profiler};
    if (profiler.is_automatic && (profiler.measure == measure || runtime == "custom"))
      found.push_back(&profiler);
  }
  if (!found.empty()) return found;
  throw bad_input(fmt::format("this system has no profiler that records {} for {} code",
                              enum_names<Measure>()[static_cast<std::size_t>(measure)], runtime));
}

}  // namespace

Words profiler_choices() {
  Words names;
  for (const Profiler& profiler : kProfilers) {
    for (const std::string_view name : {profiler.runtime, profiler.name}) {
      if (profiler.exists_here && std::ranges::count(names, name) == 0) names.emplace_back(name);
    }
  }
  return names;
}

bool can_attach_to(std::string_view runtime) {
  return std::ranges::any_of(kProfilers, [&](const Profiler& profiler) {
    return profiler.runtime == runtime && profiler.exists_here && profiler.attach != nullptr;
  });
}

ProfiledRun run_profiler(Subject subject, std::string_view wanted) {
  if (wanted == "auto") wanted = {};
  const std::string_view runtime = runtime_of_subject(subject, wanted);
  const bool attaches = subject.command.empty();
  Words obstacles;
  bool lacks_tool = false;
  for (const Profiler* candidate : candidates(runtime, wanted, subject.measure)) {
    const Profiler& profiler = *candidate;
    const auto record = attaches ? profiler.attach : profiler.start;
    if (record == nullptr) continue;
    subject.measure = profiler.measure;
    auto session = std::make_unique<Session>(subject);
    if (!obstacles.empty()) {
      session->notes.push_back(fmt::format("recorded with {}, which {}, because {}", profiler.name,
                                           profiler.drawback, obstacles.front()));
    }
    try {
      record(*session);
      return {&profiler, std::move(session)};
    } catch (const Unavailable& obstacle) {
      if (std::ranges::count(obstacles, obstacle.what()) == 0)
        obstacles.emplace_back(obstacle.what());
      lacks_tool |= obstacle.lacks_tool();
    }
  }
  if (obstacles.empty()) {
    throw bad_input(fmt::format(
        "the profiler {} cannot attach to a running process; start the program with `emberline "
        "record -- COMMAND`",
        wanted.empty() ? runtime : wanted));
  }
  throw Unavailable(join(obstacles, ". And "), lacks_tool);
}

}  // namespace emberline::record
