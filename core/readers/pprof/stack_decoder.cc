#include "core/readers/pprof/stack_decoder.h"

#include <algorithm>
#include <cstring>

#include "core/readers/pprof/wire.h"

namespace emberline::pprof {

bool StackDecoder::decode(std::string_view packed, StackBatch& batch) {
  constexpr std::size_t kLongestId = 10;
  check_depth(packed.size() / kLongestId);
  std::string_view own = packed;
  const std::uint32_t shared = drop_shared(own);
  const std::size_t first = batch.used();
  // Each id takes at least one byte, so the number of bytes bounds the number of ids.
  if (batch.locations.size() < first + own.size() + 1) {
    batch.locations.resize(2 * first + own.size() + 1);
  }
  LocationId* const start = batch.locations.data() + first;
  const LocationId* end = decode_short(own, start);
  if (end == nullptr) end = decode_any(own, start);
  if (end == nullptr) return false;
  batch.stacks.push_back({shared, static_cast<std::uint32_t>(end - batch.locations.data())});
  previous_ = packed;
  return true;
}

/// Removes ids from the end of `packed` that the previous stack also ends in, and returns how many.
/// Consecutive samples mostly have the same callers, and comparing eight bytes at a time is much
/// faster than decoding them. A few shared ids may be left.
std::uint32_t StackDecoder::drop_shared(std::string_view& packed) const {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  const auto word_before = [](std::string_view bytes, std::size_t from_end) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + bytes.size() - from_end - sizeof word, sizeof word);
    return word;
  };
  const std::size_t most = std::min(packed.size(), previous_.size());
  std::size_t equal = 0;
  std::uint32_t ends = 0;
  for (; equal + 8 <= most; equal += 8) {
    const std::uint64_t word = word_before(packed, equal);
    if (word != word_before(previous_, equal)) break;
    // Count the ids that end in this word. An id's last byte has its top bit clear, and the
    // multiplication sums one such bit from each byte.
    ends += static_cast<std::uint32_t>((~word >> 7 & kEachByte) * kEachByte >> 56);
  }
  if (ends == 0) return 0;
  // The first id that ends in the equal bytes may start before them, so it is not shared.
  std::size_t last = packed.size() - equal;
  while ((packed[last] & 0x80) != 0) ++last;
  packed = packed.substr(0, last + 1);
  return ends - 1;
}

/// The fast path, for ids of up to three bytes. Returns the end of the output, or null if an id is
/// longer or unfinished. The loop does not branch on the data, since the length of an id cannot be
/// predicted: it stores the partial id at every byte, and advances `out` only at an id's last byte.
LocationId* StackDecoder::decode_short(std::string_view packed, LocationId* out) {
  std::uint32_t id = 0;
  std::uint32_t shift = 0;
  std::uint32_t all_ids = 0;
  std::uint32_t all_shifts = 0;
  for (const char c : packed) {
    const std::uint32_t byte = static_cast<std::uint8_t>(c);
    const std::uint32_t continues_mask = 0U - (byte >> 7);
    id |= (byte & 0x7f) << (shift & 31);
    *out = LocationId{id};
    out += 1 - (byte >> 7);
    all_ids |= id;
    id &= continues_mask;
    shift = (shift + 7) & continues_mask;
    all_shifts |= shift + 11;
  }
  // A fourth byte has a shift of 21, and 21 + 11 is the first such sum to reach 32.
  if (shift != 0 || all_shifts >= 32) return nullptr;
  // These ids are their own placeholders. Their bitwise OR is at least the largest of them, so one
  // call makes `numbers_.size()` cover them all.
  numbers_.of(all_ids);
  return out;
}

/// The general path. Returns null if the ids are malformed.
LocationId* StackDecoder::decode_any(std::string_view packed, LocationId* out) {
  const auto take = [&](std::uint64_t id) { *out++ = numbers_.of(id); };
  return wire::for_each_number({.type = wire::kBytes}, packed, take) ? out : nullptr;
}

}  // namespace emberline::pprof
