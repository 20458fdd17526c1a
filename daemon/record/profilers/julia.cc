#include "daemon/record/profilers.h"
#include "daemon/record/runtime.h"

namespace emberline::record {

void start_julia(Session& session) {
  Words command = session.command;
  if (plain_program_name(command.front()) != "julia") {
    if (runtime_of_script(command.front()) != "julia")
      throw bad_input("to record Julia, the command must start with `julia` or with a .jl file");
    command.insert(command.begin(), "julia");
  }
  // juliaup takes a version, such as `+1.10`, only as the first argument.
  const bool has_channel = command.size() > 1 && command[1].starts_with('+');
  command.insert(command.begin() + (has_channel ? 2 : 1),
                 "--load=" + session.hook("julia_hook.jl"));
  session.run(command);
}

}  // namespace emberline::record
