#pragma once
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace emberline {

/// Returns half of the machine's memory in bytes, or half of the container's limit if that is
/// lower.
std::uint64_t default_memory_limit();

/// The resources that one load may use, in bytes. Exceeding a limit throws an `Error` of kind
/// `over_limit`. docs/limits.md lists all limits.
struct Limits {
  std::uint64_t memory = default_memory_limit();
  /// The most that one compressed input may expand to.
  std::uint64_t inflated_size = std::uint64_t{32} << 30;
  /// The total of the load's `MemoryClaim`s, shared by the threads that read its inputs. If it is
  /// null, each claim is checked against `memory` by itself.
  std::shared_ptr<std::atomic<std::uint64_t>> memory_in_use;
};

/// The most bytes of a profile's strings in one reply. On its way out, each is copied several
/// times.
inline std::uint64_t most_copied_text(std::uint64_t memory_limit) { return memory_limit / 8; }

/// The most frames in one stack.
inline constexpr std::size_t kMaxStackDepth = 1'000'000;
/// The deepest nesting in a JSON or XML profile.
inline constexpr std::size_t kMaxNesting = 10'000;
/// The most bytes in a demangled name. A name that would be longer stays mangled.
inline constexpr std::size_t kMaxDemangledName = std::size_t{64} << 10;
/// The most bytes in one line, string, record or protocol message.
inline constexpr std::size_t kMaxRecord = std::size_t{64} << 20;
/// The most rows in one page of a table.
inline constexpr std::uint32_t kLongestPage = 10'000;

}  // namespace emberline
