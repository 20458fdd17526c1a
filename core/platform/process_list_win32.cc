#include "core/platform/process_list.h"
#include "core/platform/win32.h"

// It needs <windows.h> first.
#include <tlhelp32.h>

namespace emberline::platform {

std::optional<ProcessFacts> process_facts(std::int32_t id) {
  constexpr DWORD kLongestPath = 32768;
  const win32::Handle process(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id));
  if (!process) {
    if (GetLastError() != ERROR_ACCESS_DENIED) return std::nullopt;
    return ProcessFacts{id};
  }
  DWORD status = 0;
  if (GetExitCodeProcess(process.get(), &status) == FALSE || status != STILL_ACTIVE)
    return std::nullopt;
  std::wstring path(kLongestPath, L'\0');
  DWORD size = kLongestPath;
  if (QueryFullProcessImageNameW(process.get(), 0, path.data(), &size) == FALSE) size = 0;
  return ProcessFacts{id, path.substr(0, size)};
}

std::vector<std::int32_t> process_ids() {
  const win32::Handle snapshot(win32::checked(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0)));
  std::vector<std::int32_t> ids;
  PROCESSENTRY32W entry{.dwSize = sizeof entry};
  for (BOOL more = Process32FirstW(snapshot.get(), &entry); more != FALSE;
       more = Process32NextW(snapshot.get(), &entry)) {
    ids.push_back(static_cast<std::int32_t>(entry.th32ProcessID));
  }
  return ids;
}

std::int32_t own_process_id() { return static_cast<std::int32_t>(GetCurrentProcessId()); }

}  // namespace emberline::platform
