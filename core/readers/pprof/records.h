#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/reader.h"

namespace emberline::pprof {

/// Maps the file's 64-bit location ids to 32-bit placeholders. Stacks are built from these, since
/// samples may come before the table of locations.
class LocationNumbers {
 public:
  LocationId of(std::uint64_t id) {
    if (id >= kDirect) return of_large(id);
    largest_ = std::max(largest_, static_cast<std::uint32_t>(id));
    return static_cast<LocationId>(id);
  }
  /// Returns a number greater than every placeholder so far.
  std::size_t size() const { return large_.empty() ? largest_ + 1 : kDirect + large_.size(); }

 private:
  /// An id below this is its own placeholder. Nearly all files count from 1, so need no look-up.
  static constexpr std::uint32_t kDirect = 1U << 22;

  LocationId of_large(std::uint64_t id);

  std::uint32_t largest_ = 0;
  boost::unordered_flat_map<std::uint64_t, LocationId> large_;
};

/// A list of byte strings, such as encoded messages, stored end to end. `ends` separates them.
struct Messages {
  std::vector<char> bytes;
  std::vector<std::size_t> ends;

  void add(std::string_view message) {
    make_room(bytes, message.size());
    bytes.insert(bytes.end(), message.begin(), message.end());
    append(ends, bytes.size());
  }
  std::size_t size() const { return ends.size(); }
  std::string_view operator[](std::size_t i) const {
    const std::size_t start = i == 0 ? 0 : ends[i - 1];
    return {bytes.data() + start, ends[i] - start};
  }
};

/// The contents of a file, with no reference resolved yet.
struct Records {
  Messages strings;
  Messages mappings;
  Messages locations;
  Messages functions;
  /// All other top-level fields except the samples, as an encoded `Profile` message.
  std::string header;

  LocationNumbers location_numbers;
  /// Each distinct list of labels, as an encoded `Sample` message. Index 0 is the empty list.
  Messages label_lists;

  // These have one entry for each sample: its stack in the builder, made of placeholders; its index
  // in `label_lists`; and how many values it has.
  std::vector<StackId> stacks;
  std::vector<LabelSetId> labels;
  std::vector<std::uint16_t> value_counts;
  /// `values[n]` holds the n columns of the samples that have n values. Only one n is valid, but
  /// the list of metrics that tells which may come last.
  std::map<std::size_t, std::vector<std::vector<std::int64_t>>> values;

  /// Why reading stopped before the end, or empty if it did not.
  std::string damage;
};

/// Reads the whole input, up to any damage. A second thread decodes it while the calling thread
/// adds the stacks to `context.out`.
Records read_records(ReadContext& context);

}  // namespace emberline::pprof
