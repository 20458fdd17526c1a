#pragma once
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/io/lines.h"
#include "core/readers/legacy/memory_map.h"
#include "core/readers/reader.h"

namespace emberline::legacy {

/// A legacy profile says what its addresses mean only after its samples. This builds stacks of
/// stand-in locations, and swaps in the real ones at the end.
class AddressBook {
 public:
  explicit AddressBook(ProfileBuilder& out) : out_(out) {}

  StackId stack_of_addresses(std::span<const std::uint64_t> leaf_first);
  StackId stack_of_locations(std::span<const LocationId> leaf_first);

  /// Reads the rest of the file as a memory map. No stack may be added afterwards.
  void finish_native(Lines& lines);

  /// Takes a line of Java's table, `0xID name (file:line)`; false if it is something else.
  bool add_java_name(std::string_view line);
  void finish_java();

 private:
  LocationId new_stand_in(std::uint64_t address, LocationId real);
  std::size_t bytes() const;

  ProfileBuilder& out_;
  std::unordered_map<std::uint64_t, LocationId> by_address_;
  std::unordered_map<LocationId, LocationId> by_location_;
  /// Both by stand-in. A real location is `none` until it is known.
  Column<LocationId, std::uint64_t> addresses_{0};
  Column<LocationId, LocationId> real_{LocationId::none};
  std::vector<LocationId> scratch_;
};

/// A caller's address is where its call returns to, which may be on the next line. This moves each
/// address from `first` on back into the call.
void move_into_calls(std::span<std::uint64_t> leaf_first, std::size_t first);

/// Some profilers record the leaf twice. Call it after `move_into_calls`.
void drop_doubled_leaf(std::vector<std::uint64_t>& leaf_first);

enum class Profiler { heap, contention, cpu };

/// Sets `drop_frames` to the allocator's, the lock's or the signal handler's own functions.
void imply_drop_frames(Metadata& metadata, Profiler profiler);

}  // namespace emberline::legacy
