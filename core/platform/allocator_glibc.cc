// How a program that runs on glibc allocates.
#include <cstdlib>
#include <new>

#include <malloc.h>

#include "core/platform/huge_pages.h"

namespace {

// glibc otherwise raises this threshold as it goes, and then keeps freed tables for itself.
[[maybe_unused]] const int kLargeBlocksAreMapped = mallopt(M_MMAP_THRESHOLD, 1 << 20);

}  // namespace

void* operator new(std::size_t size) {
  void* block = std::malloc(size == 0 ? 1 : size);
  if (block == nullptr) throw std::bad_alloc();
  emberline::platform::prefer_huge_pages(block, size);
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
