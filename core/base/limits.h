#pragma once
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace emberline {

/// Half of the machine's memory, or of the container's limit if that is lower.
std::uint64_t default_memory_limit();

/// What one load may use. Passing a limit is an `ErrorKind::over_limit`.
struct Limits {
  std::uint64_t memory = default_memory_limit();
  std::uint64_t inflated_size = std::uint64_t{32} << 30;
  /// What the load's inputs hold between them; null where there is only one.
  std::shared_ptr<std::atomic<std::uint64_t>> memory_in_use;
};

inline constexpr std::size_t kMaxStackDepth = 1'000'000;
inline constexpr std::size_t kMaxNesting = 10'000;
inline constexpr std::size_t kMaxDemangledName = std::size_t{64} << 10;
/// The most bytes in one line, string, record or protocol message.
inline constexpr std::size_t kMaxRecord = std::size_t{64} << 20;
/// The most rows in one page of a table.
inline constexpr std::uint32_t kLongestPage = 10'000;

}  // namespace emberline
