#pragma once
#include <string>

#include "daemon/record/session.h"

// What the profilers of Python share.
namespace emberline::record {

struct Python {
  /// The real interpreter, and not a shim such as pyenv's.
  std::string program;
  /// Such as `3.13`.
  std::string version;
  /// The command's own process is Python, and loads the hook before any of the program runs.
  bool loads_hook_first = false;
};

/// Finds the interpreter behind the session's command, and makes the command start it directly: a
/// sampler that meets a shim's shell takes the process for one that is not Python. Also has every
/// Python process of the run load hooks/sitecustomize.py.
Python prepare_python(Session& session);

/// Finds the interpreter of the process that the session is to attach to.
Python python_of_process(Session& session);

}  // namespace emberline::record
