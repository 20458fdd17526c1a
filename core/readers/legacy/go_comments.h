#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/model/profile_builder.h"

namespace emberline::legacy {

/// The comments that follow one record of Go's `debug=1` text:
///
///     # labels: {"user":"ann"}
///     #   0x4ea40f   main.merge+0x10f   /src/sort.go:17
///
/// They leave out the runtime's frames at both ends, as Go's protobuf profiles do, so they replace
/// the record's addresses and do not pair up with them.
class GoComments {
 public:
  explicit GoComments(ProfileBuilder& out) : out_(out) {}

  /// Other comments are ignored.
  void add(std::string_view comment);
  void clear();

  const std::vector<Label>& labels() const { return labels_; }
  /// Whether the comments stop more than the runtime's own frames short of the record's stack.
  bool lack_outer_frames(const std::vector<std::uint64_t>& leaf_first) const;
  /// Leaf first, with inlined calls in their caller's location. Empty if no frame has a name.
  std::vector<LocationId> locations() const;

 private:
  struct Call {
    std::uint64_t address = 0;
    /// Where the machine code starts; an inlined call has its caller's.
    std::uint64_t entry = 0;
    Frame frame;
  };

  ProfileBuilder& out_;
  std::vector<Call> calls_;
  std::vector<Label> labels_;
  /// Of the record before.
  bool had_calls_ = false;
};

}  // namespace emberline::legacy
