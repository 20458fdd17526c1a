#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include <windows.h>

// What the files for Windows share. Nothing outside this folder includes it.
namespace emberline::platform::win32 {

/// The program's manifest makes UTF-8 the encoding of narrow strings, which `path` converts.
inline std::wstring widen(std::string_view text) { return std::filesystem::path(text).native(); }
inline std::string narrow(std::wstring_view text) { return std::filesystem::path(text).string(); }

[[noreturn]] inline void throw_last_error() {
  const DWORD code = GetLastError();
  // Windows has three codes for a pipe whose reader has gone, and callers test for one.
  if (code == ERROR_NO_DATA || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED) {
    throw std::system_error(std::make_error_code(std::errc::broken_pipe));
  }
  throw std::system_error(static_cast<int>(code), std::system_category());
}

inline void check(BOOL succeeded) {
  if (succeeded == FALSE) throw_last_error();
}

/// Some functions fail with null, and others with `INVALID_HANDLE_VALUE`.
inline HANDLE checked(HANDLE handle) {
  if (handle == nullptr || handle == INVALID_HANDLE_VALUE) throw_last_error();
  return handle;
}

struct Closer {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Closer>;

}  // namespace emberline::platform::win32
