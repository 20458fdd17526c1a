#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "daemon/record/profilers.h"
#include "daemon/record/runtime.h"

// EventPipe, the tracer in every .NET runtime, which environment variables turn on.
namespace emberline::record {
namespace {

/// With streaming, and with events for each method that is compiled, a process that is killed still
/// leaves a trace with its own names and lines.
platform::Variables event_pipe_variables(const Session& session) {
  const std::string providers =
      session.measure == Measure::memory
          ? "Microsoft-Windows-DotNETRuntime:0x20019:5"
          : "Microsoft-Windows-DotNETRuntime:0x20018:5,Microsoft-DotNETCore-SampleProfiler:0:5";
  return {{"DOTNET_EnableEventPipe", "1"},
          {"DOTNET_EventPipeOutputPath", session.part("{pid}.nettrace")},
          {"DOTNET_EventPipeOutputStreaming", "1"},
          {"DOTNET_EventPipeConfig", providers}};
}

/// An older `dotnet run` would give `--environment` to the program as an argument.
void require_sdk_with_environment_option(const Session& session) {
  const std::string answer = session.ask({session.command.front(), "--version"}).output;
  std::vector<std::int64_t> version;
  for (const std::string_view part : split(trim(answer), '.'))
    version.push_back(parse_integer(part.substr(0, part.find('-'))).value_or(0));
  if (version.size() < 3 || version >= std::vector<std::int64_t>{9, 0, 200}) return;
  throw bad_input(fmt::format(
      "recording `dotnet run` needs version 9.0.200 of the SDK, and this is {}; build the project, "
      "and record `dotnet PROGRAM.dll`",
      printable(trim(answer))));
}

}  // namespace

void start_dotnet(Session& session) {
  Words command = session.command;
  const std::size_t verb = plain_program_name(command.front()) == "dotnet"
                               ? subcommand_in(command, {"run", "test"})
                               : command.size();
  const bool builds = verb < command.size();
  if (builds && command[verb] == "run") require_sdk_with_environment_option(session);
  for (const auto& [name, value] : event_pipe_variables(session)) {
    // The SDK and its compilers are .NET programs too, and must not see the variables.
    if (builds) {
      command.insert(command.begin() + static_cast<std::ptrdiff_t>(verb) + 1,
                     {"--environment", fmt::format("{}={}", name, value)});
    } else {
      session.set_variable(name, value);
    }
  }
  session.run(command);
}

}  // namespace emberline::record
