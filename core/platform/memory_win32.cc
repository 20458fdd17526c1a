#include "core/platform/memory.h"
#include "core/platform/win32.h"

namespace emberline::platform {

std::uint64_t usable_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  win32::check(GlobalMemoryStatusEx(&status));
  return status.ullTotalPhys;
}

std::optional<std::uint64_t> heap_bytes_in_use() { return std::nullopt; }

void release_free_memory() { HeapCompact(GetProcessHeap(), 0); }

}  // namespace emberline::platform
