#include <algorithm>
#include <array>
#include <atomic>

#include "core/platform/process.h"
#include "core/platform/win32.h"

namespace emberline::platform {
namespace {

using win32::Handle;

/// Quotes a word so that the C runtime splits it out of a command line unchanged. A backslash is
/// special only before a quote, and so also before the closing one.
std::string quoted_word(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"*?[{'") == std::string::npos) return word;
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + '"';
}

/// Entries of the form `NAME=value`, sorted as Windows expects, each ended by a null.
std::wstring environment_block(Variables variables) {
  std::ranges::sort(variables);
  std::wstring block;
  for (const auto& [name, value] : variables) {
    block.append(win32::widen(name)).append(L"=").append(win32::widen(value)).push_back(L'\0');
  }
  return block + L'\0';
}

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

/// Windows ends every process of this job when its handle is closed, which it also is if we are
/// killed. A process that one of them starts is in the job too.
Handle make_job() {
  Handle job(win32::checked(CreateJobObjectW(nullptr, nullptr)));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  win32::check(SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                       sizeof limits));
  return job;
}

}  // namespace

struct ChildProcess::State {
  Handle job = make_job();
  Handle process;
};

ChildProcess::ChildProcess(const std::filesystem::path& program,
                           const std::vector<std::string>& arguments, const Variables& variables)
    : state_(std::make_unique<State>()) {
  std::string words = '"' + std::filesystem::path(program).make_preferred().string() + '"';
  for (const std::string& argument : arguments) words += " " + quoted_word(argument);
  std::wstring command_line = win32::widen(words);
  std::wstring environment = environment_block(variables);
  Pipe input(true);
  Pipe output(false);
  Pipe errors(false);

  // Only these are inherited, and not the pipes of a program that another thread is starting.
  std::array<HANDLE, 3> streams{input.childs.get(), output.childs.get(), errors.childs.get()};
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> storage(size);
  auto* const list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  win32::check(InitializeProcThreadAttributeList(list, 1, 0, &size));
  const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)>
      attributes(list, DeleteProcThreadAttributeList);
  win32::check(UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(),
                                         sizeof streams, nullptr, nullptr));
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = streams[0],
                                         .hStdOutput = streams[1],
                                         .hStdError = streams[2]},
                         .lpAttributeList = list};

  // It starts suspended, so that it can start nothing before it is in the job.
  constexpr DWORD kFlags = CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT |
                           EXTENDED_STARTUPINFO_PRESENT;
  PROCESS_INFORMATION started{};
  win32::check(CreateProcessW(program.c_str(), command_line.data(), nullptr, nullptr, TRUE, kFlags,
                              environment.data(), nullptr, &startup.StartupInfo, &started));
  state_->process.reset(started.hProcess);
  const Handle thread(started.hThread);
  if (AssignProcessToJobObject(state_->job.get(), started.hProcess) == FALSE) {
    const DWORD cause = GetLastError();
    TerminateProcess(started.hProcess, 1);
    throw std::system_error(static_cast<int>(cause), std::system_category());
  }
  ResumeThread(thread.get());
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
