#pragma once
#include <set>
#include <vector>

#include "core/locate/file_search.h"
#include "core/locate/recorded_path.h"
#include "core/model/string_pool.h"

namespace emberline {

/// One recorded path on its way to a local file.
struct Wanted {
  RecordedPath path;
  /// The names of the functions that have frames in it. Two spellings of one file share some.
  std::set<StringId> functions;
  /// One is the answer; several are a tie.
  std::vector<LocalFile> files;
  /// `files` came from a setting, a toolchain or the path itself, and not from a likeness.
  bool certain = false;
  /// The one file in `files` is not good enough to paint, but worth offering.
  bool doubtful = false;
  /// The path names a file on this machine, outside the workspace.
  bool exists_elsewhere = false;
};

/// Fills in `files` for the paths that are not yet certain, by their longest common suffix with a
/// local file. The paths are judged together: they mostly come from one folder on the machine that
/// built the program, which settles ties and shows up strangers.
void match_by_suffix(std::vector<Wanted>& wanted, const FilesByName& files);

}  // namespace emberline
