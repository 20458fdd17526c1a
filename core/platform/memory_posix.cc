#include <algorithm>

#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef EMBERLINE_MIMALLOC
#include <mimalloc.h>
#endif

#include "core/platform/memory.h"

namespace emberline::platform {

std::uint64_t usable_memory() {
  const auto pages = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES));
  const std::uint64_t physical = pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return std::min(physical, control_group_limit("/").value_or(physical));
}

std::optional<std::uint64_t> heap_bytes_in_use() {
#ifdef __GLIBC__
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  return std::nullopt;
#endif
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#elif defined(EMBERLINE_MIMALLOC)
  mi_collect(true);
#endif
}

}  // namespace emberline::platform
