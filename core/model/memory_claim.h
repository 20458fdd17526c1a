#pragma once
#include <cstdint>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"

namespace emberline {

/// Thrown when a load exceeds its memory limit. It has its own type because it must fail the whole
/// load, not just leave one input out: inputs are read in parallel, so which of them reaches the
/// limit is a matter of chance.
class OverMemoryLimit : public Error {
 public:
  explicit OverMemoryLimit(std::uint64_t limit);
};

/// Counts some memory against a load's limit until this object is destroyed. It allocates nothing:
/// the owner of the memory reports its size with `resize`.
class MemoryClaim {
 public:
  explicit MemoryClaim(Limits limits = {});
  MemoryClaim(MemoryClaim&& other) noexcept { *this = std::move(other); }
  MemoryClaim& operator=(MemoryClaim&& other) noexcept;
  ~MemoryClaim();

  /// Sets the claim to `bytes`. Throws `OverMemoryLimit` if the load's claims then exceed the
  /// limit.
  void resize(std::uint64_t bytes);

 private:
  Limits limits_;
  std::uint64_t bytes_ = 0;
};

}  // namespace emberline
