#include "core/base/limits.h"

#include "core/platform/memory.h"

namespace emberline {

std::uint64_t default_memory_limit() {
  static const std::uint64_t limit = platform::usable_memory() / 2;
  return limit;
}

}  // namespace emberline
