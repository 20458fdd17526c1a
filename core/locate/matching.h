#pragma once
#include <set>
#include <vector>

#include "core/locate/file_search.h"
#include "core/locate/recorded_path.h"
#include "core/model/string_pool.h"

namespace emberline {

/// A recorded path, and the state of the search for its local file.
struct Wanted {
  RecordedPath path;
  /// The names of the functions that have frames in this file. If two recorded paths share a
  /// function, they are probably the same file in two builds.
  std::set<StringId> functions;
  /// The copy that debuginfod has given of the file, if there is one.
  std::vector<std::filesystem::path> fetched;
  /// The result so far: empty if nothing was found, and several files if they match equally well.
  std::vector<LocalFile> files;
  /// `files` came from a setting, a `go.mod` or the path as written, so suffix matching must leave
  /// it alone.
  bool certain = false;
  /// `files` may be offered to the user as candidates, but is too unsure to show costs in.
  bool doubtful = false;
  /// The path as written names a file on this machine outside the searched folders. That file is
  /// used unless the workspace has a convincing match.
  bool exists_elsewhere = false;
};

/// Sets `files` and `doubtful` for each path that is not `certain`, choosing the local files that
/// share the most trailing components with it.
///
/// The paths are judged together, because most come from one folder on the build machine. If
/// `/build/src/main.c` matches `/ws/src/main.c`, that is evidence that `/build` is `/ws`. Such
/// evidence breaks ties, and shows that `/other/util.h` is probably not `/ws/src/util.h`.
void match_by_suffix(std::vector<Wanted>& wanted, const FilesByName& files);

}  // namespace emberline
