#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>

#include "core/platform/foreground.h"
#include "core/platform/signals.h"
#include "core/platform/spawn_win32.h"

// The program shares our console, so it gets keys and Ctrl+C from Windows itself, and its last
// output is read back from the screen. An output of ours that is no console gets a pipe.
namespace emberline::platform {
namespace {

using Streams = ForegroundProgram::Streams;

constexpr std::size_t kKeptOutput = 8192;

/// Returns null if we have no such stream.
win32::Handle inheritable(HANDLE stream) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), stream, GetCurrentProcess(), &copy, 0, TRUE,
                  DUPLICATE_SAME_ACCESS);
  return win32::Handle(copy);
}

std::optional<CONSOLE_SCREEN_BUFFER_INFO> screen_of(HANDLE stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(stream, &screen) == FALSE) return std::nullopt;
  return screen;
}

/// One of the program's outputs, and the stream of ours that it goes to.
class OutputRelay {
 public:
  OutputRelay(DWORD stream, bool is_watched) : to_(GetStdHandle(stream)), before_(screen_of(to_)) {
    HANDLE writer = to_;
    win32::Handle own_writer;
    if (is_watched && !before_) {
      HANDLE reader = nullptr;
      win32::check(CreatePipe(&reader, &writer, nullptr, 1 << 16));
      from_.reset(reader);
      own_writer.reset(writer);
    }
    childs = inheritable(writer);
  }

  /// Passes on what is waiting in the pipe, and returns whether there was any.
  bool pass(std::string& kept) {
    DWORD count = 0;
    if (!from_ || PeekNamedPipe(from_.get(), nullptr, 0, nullptr, &count, nullptr) == FALSE ||
        count == 0) {
      return false;
    }
    std::string chunk(count, '\0');
    ReadFile(from_.get(), chunk.data(), count, &count, nullptr);
    kept.append(chunk, 0, count);
    kept.erase(0, kept.size() - std::min(kept.size(), kKeptOutput));
    // If our reader has gone, the program must find that its own has too.
    if (WriteFile(to_, chunk.data(), count, &count, nullptr) == FALSE) from_.reset();
    return true;
  }

  /// The last rows that the console has gained, or nothing if this is no console.
  std::string rows_on_screen() const {
    constexpr int kMostRows = 20;
    const auto now = screen_of(to_);
    if (!before_ || !now) return {};
    const int last = now->dwCursorPosition.Y;
    // Once the screen is full it scrolls, and the first row's number means nothing.
    const int first = last + 1 < now->dwSize.Y ? before_->dwCursorPosition.Y : 0;
    std::string text;
    for (int row = std::max(first, last - kMostRows); row <= last; ++row) {
      std::wstring cells(now->dwSize.X, L' ');
      DWORD count = 0;
      ReadConsoleOutputCharacterW(to_, cells.data(), static_cast<DWORD>(cells.size()),
                                  {0, static_cast<SHORT>(row)}, &count);
      text += win32::narrow(cells.substr(0, cells.find_last_not_of(L' ') + 1)) + "\n";
    }
    return text;
  }

  win32::Handle childs;

 private:
  HANDLE to_;
  std::optional<CONSOLE_SCREEN_BUFFER_INFO> before_;
  win32::Handle from_;
};

/// A program that crashes has the exception's code as its status.
std::string crash_of(DWORD status) {
  if (status == STATUS_ACCESS_VIOLATION) return "an access violation";
  if (status == STATUS_STACK_OVERFLOW) return "a stack overflow";
  if (status == STATUS_CONTROL_C_EXIT) return "Ctrl+C";
  if (status >> 16 != 0xC000) return {};
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "exception 0x%lX", status);
  return text.data();
}

}  // namespace

Ending run_in_foreground(const ForegroundProgram& launch) {
  constexpr DWORD kPatienceMs = 10;
  constexpr int kMostLastReads = 256;
  const Interruptions interruptions;
  const bool is_watched = launch.streams != Streams::shared;
  const bool all_to_errors = launch.streams == Streams::watched_as_errors;
  const win32::Handle input = inheritable(GetStdHandle(STD_INPUT_HANDLE));
  OutputRelay output(all_to_errors ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE, is_watched);
  OutputRelay errors(STD_ERROR_HANDLE, is_watched);
  const win32::Job run =
      win32::start_in_job(launch.program, launch.arguments, launch.variables,
                          {input.get(), output.childs.get(), errors.childs.get()}, true);
  Ending ending;
  const auto pass_both = [&] {
    const bool had_output = output.pass(ending.last_output);
    return errors.pass(ending.last_output) || had_output;
  };
  while (WaitForSingleObject(run.process.get(), pass_both() ? 0 : kPatienceMs) == WAIT_TIMEOUT) {
    if (interruptions.has_hung_up() || interruptions.count() > 1)
      TerminateJobObject(run.job.get(), STATUS_CONTROL_C_EXIT);
  }
  for (int reads = 0; reads < kMostLastReads && pass_both();) ++reads;
  const std::string rows = errors.rows_on_screen();
  ending.last_output += rows.empty() ? output.rows_on_screen() : rows;

  DWORD status = 0;
  GetExitCodeProcess(run.process.get(), &status);
  ending.status = static_cast<int>(status);
  ending.signal = crash_of(status);
  ending.interrupted = interruptions.count() > 0;
  ending.abandoned = interruptions.has_hung_up();
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION used{};
  QueryInformationJobObject(run.job.get(), JobObjectBasicAccountingInformation, &used, sizeof used,
                            nullptr);
  constexpr std::chrono::nanoseconds kTick(100);
  ending.cpu_time = (used.TotalUserTime.QuadPart + used.TotalKernelTime.QuadPart) * kTick;
  return ending;
}

}  // namespace emberline::platform
