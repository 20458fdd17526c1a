#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/reader.h"

namespace emberline::pprof {

/// Stands in for the file's location ids until its table of locations has been read.
class LocationNumbers {
 public:
  LocationId of(std::uint64_t id) {
    if (id >= kDirect) return of_large(id);
    largest_ = std::max(largest_, static_cast<std::uint32_t>(id));
    return static_cast<LocationId>(id);
  }
  /// One more than the largest stand-in.
  std::size_t size() const { return large_.empty() ? largest_ + 1 : kDirect + large_.size(); }

 private:
  /// Nearly all files count from 1, and need no look-up.
  static constexpr std::uint32_t kDirect = 1U << 22;

  LocationId of_large(std::uint64_t id);

  std::uint32_t largest_ = 0;
  boost::unordered_flat_map<std::uint64_t, LocationId> large_;
};

/// Messages of one kind, still encoded.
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

/// A file's records before any reference among them is followed, since any may come last.
struct Records {
  Messages strings;
  Messages mappings;
  Messages locations;
  Messages functions;
  /// Every other field but the samples, as an encoded `Profile`.
  std::string header;

  LocationNumbers location_numbers;
  /// Each distinct list of labels, as an encoded `Sample`.
  Messages label_lists;

  /// Of each sample: its stack in the builder, over `location_numbers`; its row of `label_lists`;
  /// and how many values it has.
  std::vector<StackId> stacks;
  std::vector<LabelSetId> labels;
  std::vector<std::uint16_t> value_counts;
  /// The columns of the samples that have each number of values. Only one number can be right, but
  /// which is not known before the end.
  std::map<std::size_t, std::vector<std::vector<std::int64_t>>> values;

  /// Why reading stopped early, if it did.
  std::string damage;
};

/// Reads the whole input. Decoding runs on a second thread, beside the building of stacks.
Records read_records(ReadContext& context);

}  // namespace emberline::pprof
