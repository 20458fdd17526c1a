#pragma once
#include <memory>
#include <stop_token>
#include <vector>

#include "core/model/metrics.h"
#include "core/model/profile.h"
#include "core/view/view.h"

namespace emberline {

/// A bit of `Frame::flags` that no reader sets. It marks the frame that stands for a label in the
/// samples that lack the label. As in pprof, that frame has no name, so patterns and exported pprof
/// files agree with pprof's. `Rows::name` calls it `(none)`.
inline constexpr std::uint8_t kNoLabelFrame = 0x80;

/// The stacks that the filters work on. They are the profile's own, or a copy with frames added for
/// `View::tag_root` and `View::tag_leaf`.
struct Stacks {
  std::shared_ptr<const Symbols> symbols;
  std::shared_ptr<const StackTable> table;
  /// The stack of each sample.
  std::shared_ptr<const std::vector<StackId>> of_sample;
  /// The size of the copy, or 0 if the stacks are the profile's own.
  std::size_t own_bytes = 0;

  /// Whether each sample's stack has a location that is not 0 in `marks`.
  SampleMarks samples_through(const Column<LocationId, std::uint8_t>& marks) const;
  std::size_t bytes() const { return own_bytes; }
};

/// Adds a frame for each label key that the view lists. With `tag_root` = `user`, the stack
/// `main;f` of a sample labelled `user=ann` becomes `ann;main;f`. Nothing is copied if the view
/// lists no keys. Throws if the copy needs too much memory.
Stacks with_label_frames(const std::shared_ptr<const Profile>& profile, const View& view,
                         const std::stop_token& stop);

}  // namespace emberline
