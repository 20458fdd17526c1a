#pragma once
#include <cstdint>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"

namespace emberline {

/// Fails the whole load: which of several inputs runs into the limit is a matter of chance.
class OverMemoryLimit : public Error {
 public:
  explicit OverMemoryLimit(std::uint64_t limit);
};

/// One table's share of a load's memory limit, for as long as this object lives.
class MemoryClaim {
 public:
  explicit MemoryClaim(Limits limits = {});
  MemoryClaim(MemoryClaim&& other) noexcept { *this = std::move(other); }
  MemoryClaim& operator=(MemoryClaim&& other) noexcept;
  ~MemoryClaim();

  /// Fails if all the claims of the load would then pass its limit.
  void resize(std::uint64_t bytes);

 private:
  Limits limits_;
  std::uint64_t bytes_ = 0;
};

}  // namespace emberline
