#pragma once
#include <array>
#include <vector>

#include "core/platform/environment.h"
#include "core/platform/win32.h"

// What the two ways to start a program share. Nothing outside this folder includes it.
namespace emberline::platform::win32 {

/// A process in a job of its own. Windows ends every process of the job when its handle is closed,
/// which it also is if we are killed. A process that one of them starts is in the job too.
struct Job {
  Handle job;
  Handle process;
};

/// Starts a program, which inherits only the three `streams`. Without `shares_console`, it has no
/// console and so gets no Ctrl+C. A `.cmd` or `.bat` file is run by cmd.exe, with its arguments
/// quoted so that none can act as a command.
Job start_in_job(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                 const Variables& variables, std::array<HANDLE, 3> streams, bool shares_console);

}  // namespace emberline::platform::win32
