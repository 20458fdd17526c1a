#pragma once
#include <optional>
#include <string>
#include <vector>

#include "protocol/annotation_methods.h"
#include "protocol/profile_methods.h"
#include "protocol/view_methods.h"

// What a client needs in order to record. The program must have a terminal, so the client runs
// `emberline record` in one of its own. docs/recording.md describes that.
namespace emberline {

/// What a recording is to show. `waiting` is wall time where a profiler can give that.
enum class Measure { cpu, waiting, memory };
EMBERLINE_ENUM(Measure, cpu, waiting, memory)

/// The options that only `emberline record` has.
struct RecordOptions {
  /// A profiler or a runtime. If it is empty, it is worked out.
  std::string profiler;
  /// The process to attach to, instead of starting a command.
  std::int32_t pid = 0;
  /// Without an output file: the recording's name, and the folder that stores recordings.
  std::string name;
  std::string recordings;
  /// A file that gets the `Recorded` result as JSON.
  std::string result;
  /// A process, such as the editor, whose end has the effect of closing the terminal.
  std::int32_t end_with = 0;
  /// It chooses among the runtime's profilers.
  Measure measure = Measure::cpu;
  /// How many runs to record, each into a file of its own.
  std::uint32_t repeat = 1;

  bool operator==(const RecordOptions&) const = default;
};
EMBERLINE_OPTIONS(RecordOptions, (),
                  (profiler, pid, name, recordings, result, end_with, measure, repeat))

/// The result of `emberline record`.
struct Recorded {
  /// The profile. It is empty if nothing was saved.
  std::string file;
  /// The profiles of all runs that were saved, of which `file` is the last. The other fields are
  /// about that last run.
  std::vector<std::string> runs;
  /// The folder that the command ran in.
  std::string folder;
  /// It is absent if the program was never started.
  std::optional<Recording> recording;
  std::vector<std::string> warnings;
  std::vector<HotLine> lines;
  std::optional<Top> functions;
  /// What the metric of `functions` counts and what it misses, if that is known.
  std::string description;
  /// What went wrong, and whether that is a tool which was not found.
  std::optional<std::string> error;
  bool lacks_tool = false;
};
EMBERLINE_STRUCT(Recorded, (),
                 (file, folder, recording, warnings, lines, functions, error, lacks_tool,
                  description, runs))

struct RunningProcess {
  std::int32_t pid = 0;
  std::string program;
  /// It is empty where the system does not tell it.
  std::vector<std::string> command;
  /// `python`, `java` or `native`.
  std::string runtime;
};
EMBERLINE_STRUCT(RunningProcess, (), (pid, program, command, runtime))
struct RunningProcesses {
  std::vector<RunningProcess> processes;
};
EMBERLINE_STRUCT(RunningProcesses, (), (processes))
EMBERLINE_REQUEST(ProcessesMethod, "record/processes", Nothing, RunningProcesses);

using RecordMethods = MethodList<ProcessesMethod>;

}  // namespace emberline
