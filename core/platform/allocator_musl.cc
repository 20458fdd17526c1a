// How a program that runs on musl allocates. musl's own allocator is slow, and has one lock for all
// threads.
#include <new>

#include <mimalloc.h>

#include "core/platform/huge_pages.h"

void* operator new(std::size_t size) {
  void* block = mi_malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  emberline::platform::prefer_huge_pages(block, size);
  return block;
}

void operator delete(void* block) noexcept { mi_free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { mi_free(block); }
