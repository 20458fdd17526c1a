// How the program's large blocks are allocated. Linux only; elsewhere the defaults stand.
#ifdef __linux__
#include <cstdint>
#include <cstdlib>
#include <new>

#include <malloc.h>
#include <sys/mman.h>

namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::uintptr_t kPage = 4096;

// glibc otherwise raises this threshold as it goes, and then keeps freed tables for itself.
[[maybe_unused]] const int kLargeBlocksAreMapped = mallopt(M_MMAP_THRESHOLD, 1 << 20);

}  // namespace

// A profile's tables are large and are read at random. On huge pages they cost a five-hundredth of
// the page faults, and miss the TLB far less.
void* operator new(std::size_t size) {
  void* block = std::malloc(size == 0 ? 1 : size);
  if (block == nullptr) throw std::bad_alloc();
  if (size >= 2 * kHugePage) {
    const std::size_t into_page = reinterpret_cast<std::uintptr_t>(block) % kPage;
    madvise(static_cast<char*>(block) - into_page, size + into_page, MADV_HUGEPAGE);
  }
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
#endif
