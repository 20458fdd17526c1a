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

/// Builds stacks before their locations are known. A legacy profile explains its addresses only
/// after its samples, with a memory map or Java's table of names. So stacks are built from
/// placeholder ids, and `finish_native` or `finish_java` replaces those with real locations. No
/// stack may be added after that.
class AddressBook {
 public:
  explicit AddressBook(ProfileBuilder& out) : out_(out) {}

  StackId stack_of_addresses(std::span<const std::uint64_t> leaf_first);
  /// Builds a stack whose real locations are already known, as from Go's comments.
  StackId stack_of_locations(std::span<const LocationId> leaf_first);

  /// Reads the remaining lines as a memory map. Each address becomes a location without a name, in
  /// its binary's mapping, for the load to symbolize.
  void finish_native(Lines& lines);

  /// Reads a line of Java's table, `0xID name (file:line)`. Returns false for any other line.
  bool add_java_name(std::string_view line);
  /// Ids that the table did not name become unknown frames.
  void finish_java();

 private:
  LocationId new_placeholder(std::uint64_t address, LocationId real);
  std::size_t bytes() const;

  ProfileBuilder& out_;
  // These give the placeholder for an address, and for a real location.
  std::unordered_map<std::uint64_t, LocationId> by_address_;
  std::unordered_map<LocationId, LocationId> by_location_;
  // These are indexed by placeholder. A real location is `none` until it is known.
  Column<LocationId, std::uint64_t> addresses_{0};
  Column<LocationId, LocationId> real_{LocationId::none};
  std::vector<LocationId> scratch_;
};

/// Subtracts 1 from each address from index `first` on. A caller's recorded address is where its
/// call returns to, which may belong to the next line. One byte earlier is inside the call.
void move_into_calls(std::span<std::uint64_t> leaf_first, std::size_t first);

/// Removes the second frame if it repeats the leaf, as it does with some profilers. Call this after
/// `move_into_calls`, which leaves the repeat one byte lower.
void drop_doubled_leaf(std::vector<std::uint64_t>& leaf_first);

enum class Profiler { heap, contention, cpu };

/// Sets `drop_frames` and `keep_frames` to remove the functions of the allocator, the lock or the
/// signal handler, depending on the kind of profiler.
void imply_drop_frames(Metadata& metadata, Profiler profiler);

}  // namespace emberline::legacy
