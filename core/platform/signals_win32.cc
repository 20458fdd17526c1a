#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <io.h>

#include "core/platform/signals.h"
#include "core/platform/win32.h"

namespace emberline::platform {
namespace {

std::function<void(int signal)> termination_handler;
/// The console outlives us, so its encoding is put back. It is 0 if there is no console.
UINT earlier_code_page = 0;

void restore_console() {
  if (earlier_code_page != 0) SetConsoleOutputCP(earlier_code_page);
}

/// Windows calls this on a new thread, and may end the process as soon as it returns.
BOOL WINAPI on_console_event(DWORD event) {
  static std::atomic_flag is_ending;
  if (!is_ending.test_and_set()) termination_handler(event == CTRL_C_EVENT ? SIGINT : SIGTERM);
  Sleep(INFINITE);
  return TRUE;
}

std::atomic<int> interruption_count;
std::atomic<bool> terminal_is_closed;

BOOL WINAPI note_console_event(DWORD event) {
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) {
    ++interruption_count;
    return TRUE;
  }
  terminal_is_closed = true;
  // Windows gives us some seconds to clean up, but only until this returns.
  Sleep(INFINITE);
  return TRUE;
}

/// Lifts the limit of 260 characters on a path. The manifest's `longPathAware` does so only where
/// an administrator has enabled it, and what it then sets is this flag in the process environment
/// block. The flag is not documented, but Go's runtime sets it in the same way.
void allow_long_paths() {
  constexpr std::size_t kPointerToBlock = 0x60;
  constexpr std::size_t kFlagsInBlock = 3;
  constexpr unsigned char kIsLongPathAware = 0x80;
  auto* const thread = reinterpret_cast<char*>(NtCurrentTeb());
  (*reinterpret_cast<unsigned char**>(thread + kPointerToBlock))[kFlagsInBlock] |= kIsLongPathAware;
}

}  // namespace

void prepare_process() {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  earlier_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore_console);
  // A recorded path may name a drive without a disk, which must be an error and not a dialog.
  SetErrorMode(SEM_FAILCRITICALERRORS);
  allow_long_paths();
}

void on_termination_request(std::function<void(int signal)> handle) {
  termination_handler = std::move(handle);
  win32::check(SetConsoleCtrlHandler(on_console_event, TRUE));
}

Interruptions::Interruptions() {
  interruption_count = 0;
  win32::check(SetConsoleCtrlHandler(note_console_event, TRUE));
}

Interruptions::~Interruptions() { SetConsoleCtrlHandler(note_console_event, FALSE); }

int Interruptions::count() const { return interruption_count; }
bool Interruptions::has_hung_up() const { return terminal_is_closed; }

void hang_up() { terminal_is_closed = true; }

void end_by_signal(int /*signal*/) {
  restore_console();
  std::_Exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

}  // namespace emberline::platform
