#pragma once
#include <cstddef>
#include <cstdint>

namespace emberline {

/// Combines integers and ids into one hash, for hash tables in memory. It is fast but not
/// cryptographic. To hash a sequence, pass the previous result as the first part.
template <class... Parts>
std::size_t hash_of(Parts... parts) {
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t part) {
    hash = (hash ^ part) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  };
  (mix(static_cast<std::uint64_t>(parts)), ...);
  return hash;
}

}  // namespace emberline
