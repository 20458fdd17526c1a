#include "core/model/memory_claim.h"

#include "core/model/units.h"

namespace emberline {

OverMemoryLimit::OverMemoryLimit(std::uint64_t limit)
    : Error(ErrorKind::over_limit,
            "loading it needs more than the memory limit of " +
                format_value(static_cast<double>(limit), "bytes") +
                "; raise the limit with --memory-limit or the setting emberline.memoryLimit") {}

MemoryClaim::MemoryClaim(Limits limits) : limits_(std::move(limits)) {}

MemoryClaim& MemoryClaim::operator=(MemoryClaim&& other) noexcept {
  std::swap(limits_, other.limits_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

MemoryClaim::~MemoryClaim() {
  if (limits_.memory_in_use) *limits_.memory_in_use -= bytes_;
}

void MemoryClaim::resize(std::uint64_t bytes) {
  if (bytes > limits_.memory) throw OverMemoryLimit(limits_.memory);
  if (!limits_.memory_in_use) return;
  // Unsigned arithmetic wraps around, so the addition is also right when the claim shrinks.
  const std::uint64_t in_use = *limits_.memory_in_use += bytes - std::exchange(bytes_, bytes);
  if (in_use > limits_.memory) throw OverMemoryLimit(limits_.memory);
}

}  // namespace emberline
