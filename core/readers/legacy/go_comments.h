#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/model/profile_builder.h"

namespace emberline::legacy {

/// Collects the comments that follow one record of Go's `debug=1` text. They give its labels, and
/// its frames from the leaf outwards:
///
///     # labels: {"user":"ann"}
///     #   0x4ea40f   main.merge+0x10f   /src/sort.go:17
///
/// The comments leave out the runtime's frames at both ends of the stack, as Go's protobuf profiles
/// do. So they cannot be paired with the record's addresses, and replace them instead.
class GoComments {
 public:
  explicit GoComments(ProfileBuilder& out) : out_(out) {}

  /// Reads one line. A line that is neither labels nor a frame is ignored.
  void add(std::string_view comment);
  /// Starts the next record.
  void clear();

  const std::vector<Label>& labels() const { return labels_; }
  /// Whether the comments end too early for the record's addresses, which shows that the file was
  /// cut short within them.
  bool lack_outer_frames(const std::vector<std::uint64_t>& leaf_first) const;
  /// Returns the stack, leaf first, with inlined calls in their caller's location. It is empty if
  /// no frame has a name.
  std::vector<LocationId> locations() const;

 private:
  struct Call {
    std::uint64_t address = 0;
    /// The address at which the function starts. An inlined call has that of its caller.
    std::uint64_t entry = 0;
    Frame frame;
  };

  ProfileBuilder& out_;
  std::vector<Call> calls_;
  std::vector<Label> labels_;
  bool previous_had_calls_ = false;
};

}  // namespace emberline::legacy
