#pragma once
#include <cstddef>
#include <cstdint>

#include <sys/mman.h>

namespace emberline::platform {

/// Asks Linux to put a block on huge pages, if it is large. A profile's tables are read at random,
/// and there they cost a five-hundredth of the page faults, and miss the TLB far less.
inline void prefer_huge_pages(void* block, std::size_t size) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  constexpr std::uintptr_t kPage = 4096;
  if (size < 2 * kHugePage) return;
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(block) % kPage;
  madvise(static_cast<char*>(block) - into_page, size + into_page, MADV_HUGEPAGE);
}

}  // namespace emberline::platform
