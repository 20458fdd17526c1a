#pragma once
#include <cstdint>
#include <memory>
#include <vector>

#include "core/locate/source_files.h"
#include "core/view/analysis.h"

namespace emberline {

/// The line of each frame, in the numbering of the profile's own run.
///
/// A comparison's two runs may have been built from different code. Where a function starts on
/// another line in the baseline, its lines there are moved by as much. Where its cost still seems
/// to have jumped from some lines to others, it is marked uncertain.
struct Placement {
  struct Place {
    std::int32_t line = 0;
    /// Where its function starts; 0 if unknown.
    std::int32_t start_line = 0;
    bool shifted = false;
    bool uncertain = false;
  };
  Column<FrameId, Place> frames;

  std::size_t bytes() const { return bytes_of(frames); }
};

/// Without `align_runs` the lines stay as they were recorded, and moved ones are all uncertain.
Placement place_frames(const Analysis& analysis, const SourceFiles& files, bool align_runs);

}  // namespace emberline
