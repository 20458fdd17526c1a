#pragma once
#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/platform/foreground.h"
#include "daemon/record/advice.h"
#include "daemon/record/work_folder.h"
#include "protocol/record_methods.h"

namespace emberline::record {

using Words = std::vector<std::string>;

/// What is to be profiled.
struct Subject {
  /// The command to start. It is empty if `pid` is to be attached to instead.
  Words command;
  std::int32_t pid = 0;
  /// How long to stay attached. With 0, it is until Ctrl+C or the end of the process.
  double seconds = 0;
  Measure measure = Measure::cpu;
  /// Folders that are searched for programs before PATH.
  Words tools;
  /// A folder in which programs that would be deleted are kept for disassembly, or empty.
  std::filesystem::path keep_programs_in;
  platform::ForegroundProgram::Streams streams = platform::ForegroundProgram::Streams::watched;
  /// Tells the user what is going on.
  std::function<void(const std::string&)> say;
};

/// One attempt to record with one profiler: its work folder, and the environment of its programs.
/// A profiler has the profiles written into `parts/`; work_folder.h describes the rest.
class Session : public Subject {
 public:
  explicit Session(Subject subject);

  const std::filesystem::path& work() const { return work_.path(); }
  std::string part(std::string_view name) const { return (work() / "parts" / name).string(); }
  std::string hook(std::string_view name) const { return (work() / "hooks" / name).string(); }

  std::string variable(std::string_view name) const;
  void set_variable(const std::string& name, const std::string& value);
  /// Puts `item` in front of what a variable holds.
  void prepend_variable(const std::string& name, const std::string& item, char separator);

  /// The program that a shell would run for `name`. Failing that, it is one that the project has
  /// installed for itself, as in `node_modules/.bin`. The path is empty if there is none.
  std::filesystem::path find(const std::string& name) const;
  /// The same, but only among the project's own.
  std::filesystem::path find_in_project(const std::string& name) const;
  /// Like `find`, but throws `Unavailable`.
  std::string require(const std::string& name) const;

  struct Answer {
    bool succeeded = false;
    std::string output;
    std::string complaints;
  };
  /// Runs a tool out of the user's sight.
  Answer ask(const Words& words) const;
  /// Runs a command in the user's terminal. The last one that is run counts as the profiled run.
  const platform::Ending& run(const Words& words);
  /// Waits until `seconds` have passed, the user interrupts, or the process `pid` ends.
  void stay_attached();

  platform::Ending ending;
  std::chrono::nanoseconds wall_time{};
  /// Sentences about what the profile lacks.
  Words notes;
  /// The command that repeats the run, as the user would type it.
  Words repeat;

 private:
  ScratchFolder work_;
  platform::Variables variables_;
};

/// The end of a program's output as plain lines, without colours and progress bars.
std::string last_lines(std::string_view output);
/// The start of a tool's complaint, as one line for a message.
std::string gist_of(std::string_view complaint);

inline Words operator+(Words front, const Words& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

inline constexpr char kPathSeparator = platform::kIsWindows ? ';' : ':';

}  // namespace emberline::record
