#pragma once
#include <cstdint>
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
  std::string bytes;
  std::vector<std::size_t> ends;

  void add(std::string_view message) { ends.push_back((bytes += message).size()); }
  std::size_t size() const { return ends.size(); }
  std::string_view operator[](std::size_t i) const {
    const std::size_t start = i == 0 ? 0 : ends[i - 1];
    return std::string_view(bytes).substr(start, ends[i] - start);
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

  struct Sample {
    /// In the builder's stacks, over `location_numbers`.
    StackId stack{};
    std::uint32_t label_list = 0;
    std::uint32_t value_count = 0;
  };
  std::vector<Sample> samples;
  std::vector<std::int64_t> values;

  /// Why reading stopped early, if it did.
  std::string damage;
};

/// Reads the whole input. Decoding runs on a second thread, beside the building of stacks.
Records read_records(ReadContext& context);

}  // namespace emberline::pprof
