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

/// Neighbours in a file mostly have the same callers, and comparing those is far quicker than
/// decoding them. Returns how many ids it took off the end.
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
    // An id ends in a byte without the top bit; multiplying adds up one bit of each byte.
    ends += static_cast<std::uint32_t>((~word >> 7 & kEachByte) * kEachByte >> 56);
  }
  if (ends == 0) return 0;
  // The first of those ids may begin further left, where the two differ.
  std::size_t last = packed.size() - equal;
  while ((packed[last] & 0x80) != 0) ++last;
  packed = packed.substr(0, last + 1);
  return ends - 1;
}

/// The usual case, ids of up to three bytes; null for any other. It has no branch that depends on
/// the data, since an id's length cannot be predicted.
LocationId* StackDecoder::decode_short(std::string_view packed, LocationId* out) {
  std::uint32_t id = 0;
  std::uint32_t shift = 0;
  std::uint32_t all_ids = 0;
  std::uint32_t all_shifts = 0;
  for (const char c : packed) {
    const std::uint32_t byte = static_cast<std::uint8_t>(c);
    const std::uint32_t goes_on = 0U - (byte >> 7);
    id |= (byte & 0x7f) << (shift & 31);
    *out = LocationId{id};
    out += 1 - (byte >> 7);
    all_ids |= id;
    id &= goes_on;
    shift = (shift + 7) & goes_on;
    all_shifts |= shift + 11;
  }
  // A shift of 21 is a fourth byte.
  if (shift != 0 || all_shifts >= 32) return nullptr;
  numbers_.of(all_ids);
  return out;
}

LocationId* StackDecoder::decode_any(std::string_view packed, LocationId* out) {
  const auto take = [&](std::uint64_t id) { *out++ = numbers_.of(id); };
  return wire::for_each_number({.type = wire::kBytes}, packed, take) ? out : nullptr;
}

}  // namespace emberline::pprof
