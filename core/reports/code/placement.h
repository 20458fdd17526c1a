#pragma once
#include <cstdint>
#include <memory>
#include <vector>

#include "core/locate/source_files.h"
#include "core/view/analysis.h"

namespace emberline {

/// The source line on which each frame's cost is shown. Outside a comparison it is the recorded
/// line.
///
/// A comparison's two runs may have been built from different versions of a file, so the baseline's
/// lines are renumbered to match the other run. If a function starts on line 10 in the baseline and
/// on line 14 afterwards, the baseline's line 12 is placed on line 16. If the function's cost still
/// seems to have jumped from some lines to others, its frames are marked as uncertain.
struct Placement {
  struct Place {
    std::int32_t line = 0;
    /// The line where the frame's function starts, or 0 if that is unknown or in another file.
    std::int32_t start_line = 0;
    /// The function starts on different lines in the two runs, and was aligned.
    bool shifted = false;
    bool uncertain = false;
  };
  Column<FrameId, Place> frames;

  std::size_t bytes() const { return bytes_of(frames); }
};

/// Places every frame. If `align_runs` is false, lines stay as they were recorded, and the frames
/// that would have been shifted are marked as uncertain instead.
Placement place_frames(const Analysis& analysis, const SourceFiles& files, bool align_runs);

}  // namespace emberline
