#include <atomic>

#include "core/platform/process.h"
#include "core/platform/spawn_win32.h"

namespace emberline::platform {
namespace {

using win32::Handle;

/// A named pipe, because an anonymous one cannot be used asynchronously. The child's end is
/// synchronous, as programs expect of their standard streams.
struct Pipe {
  explicit Pipe(bool child_reads) {
    constexpr DWORD kBuffer = 64 << 10;
    static std::atomic<unsigned> count = 0;
    const std::wstring name = LR"(\\.\pipe\emberline-)" + std::to_wstring(GetCurrentProcessId()) +
                              L"-" + std::to_wstring(count++);
    const DWORD direction = child_reads ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND;
    ours.reset(win32::checked(CreateNamedPipeW(
        name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, kBuffer, kBuffer, 0, nullptr)));
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    const DWORD access =
        child_reads ? GENERIC_READ | FILE_WRITE_ATTRIBUTES : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    childs.reset(win32::checked(
        CreateFileW(name.c_str(), access, 0, &inherited, OPEN_EXISTING, 0, nullptr)));
  }

  Handle ours;
  Handle childs;
};

}  // namespace

struct ChildProcess::State : win32::Job {};

ChildProcess::ChildProcess(const std::filesystem::path& program,
                           const std::vector<std::string>& arguments, const Variables& variables) {
  Pipe input(true);
  Pipe output(false);
  Pipe errors(false);
  state_ = std::make_unique<State>(State{
      win32::start_in_job(program, arguments, variables,
                          {input.childs.get(), output.childs.get(), errors.childs.get()}, false)});
  pipes_ = {input.ours.release(), output.ours.release(), errors.ours.release()};
}

ChildProcess::~ChildProcess() {
  TerminateJobObject(state_->job.get(), 1);
  // Until the program has gone, its files and its current folder cannot be removed.
  wait(std::chrono::seconds(1));
}

std::optional<int> ChildProcess::wait(std::chrono::milliseconds patience) {
  const HANDLE process = state_->process.get();
  if (WaitForSingleObject(process, static_cast<DWORD>(patience.count())) != WAIT_OBJECT_0) {
    return std::nullopt;
  }
  DWORD status = 0;
  GetExitCodeProcess(process, &status);
  return static_cast<int>(status);
}

}  // namespace emberline::platform
