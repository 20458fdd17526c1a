#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/history/recorded_code.h"

namespace emberline {

/// What has become of the line of one frame.
struct FramePlace {
  enum class Fate {
    /// The profile gives the frame no line.
    no_line,
    same,
    edited,
    /// The line is gone. It stood just above `line`.
    removed,
    /// The line's function is in another file now.
    elsewhere,
    /// The evidence is against every place.
    unknown,
  };
  Fate fate = Fate::no_line;
  /// In the current text. It is 0 unless the fate is `same`, `edited` or `removed`.
  std::int32_t line = 0;
  /// In the text of the frame's `PlacedFile::Origin`.
  std::int32_t recorded_line = 0;
  /// The line was worked out from its function's place, or another version fits equally well.
  bool is_approximate = false;

  bool is_on_line() const { return fate == Fate::same || fate == Fate::edited; }
};

/// A text as it is now, with the place in it of each frame that was recorded in it. The frames may
/// come from several recorded paths: the two runs of a comparison may have different paths, the
/// file may have been renamed, and a function may have been moved into it.
struct PlacedFile {
  struct Origin {
    Run run = Run::main;
    StringId path{};
    const RecordedFile* file = nullptr;
    /// Whether the recorded text differs from the current one by more than spaces.
    bool differs = false;
    /// The file has been renamed since it was recorded.
    bool is_renamed = false;
    /// If this is not the same file, the functions that were moved here from it.
    std::vector<std::string> moved_here;
    /// The files to which functions have been moved from here.
    std::set<std::filesystem::path> moved_to;
  };

  std::filesystem::path path;
  SharedText text;
  /// If this is not a local file but the recorded text of a run, that run.
  std::optional<Run> as_recorded;
  std::vector<Origin> origins;
  /// Has every frame of each origin's run and path, whether or not it is on a line here.
  PerRun<std::map<FrameId, FramePlace>> frames;
  /// The lines of each function whose declaration can be found. The first of them declares it.
  PerRun<std::map<FunctionId, LineSpan>> declarations;
  /// The profiler charges the lines of an inlined function to its caller.
  bool may_hide_inlining = false;
  /// In a comparison, the lines that the baseline's text did not have.
  std::set<std::int32_t> added_lines;

  const Origin* origin(Run run, StringId recorded) const {
    for (const Origin& one : origins) {
      if (one.run == run && one.path == recorded) return &one;
    }
    return nullptr;
  }
};

}  // namespace emberline
