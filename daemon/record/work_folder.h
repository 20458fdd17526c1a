#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/text_file.h"
#include "protocol/codec.h"

// The processes of a run report to `emberline record` through files in a temporary folder:
//
//     hooks/            the scripts of hooks/
//     parts/NAME.*      the profiles; the first number in a NAME is the id of its process
//     about/NAME.json   an `About` for a part, or for all parts of the process NAME
//     endings/*.json    a `ProgramEnding` for each program that a launcher or a profiler started
namespace emberline::record {

struct About {
  /// Such as `node build.js`.
  std::string process;
  std::string thread;
  /// It is a loss worth a warning if no part of this name follows.
  bool promises_profile = false;
};
EMBERLINE_OPTIONS(About, (), (process, thread, promises_profile))

struct ProgramEnding {
  std::int32_t status = 0;
  std::string signal;
  std::int64_t wall_nanos = 0;
  std::int64_t cpu_nanos = 0;
};
EMBERLINE_OPTIONS(ProgramEnding, (), (status, signal, wall_nanos, cpu_nanos))

void write_file(const std::filesystem::path& file, std::string_view text);
/// Returns the files of a folder, sorted by name.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);
/// Returns an empty object if the file is missing or cut short, as when its writer was killed.
Json read_json_object(const std::filesystem::path& file);

/// Makes a folder in `parent` that only the user can read. Its name is `prefix` and six random
/// letters.
std::filesystem::path make_unique_folder(const std::filesystem::path& parent,
                                         const std::string& prefix);

/// Removes a folder, with all that it holds, when it goes.
class ScratchFolder {
 public:
  explicit ScratchFolder(std::filesystem::path path);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Leaves the folder in place after all.
  void keep();
  /// Removes every such folder, for a process that is about to end without running destructors.
  static void abandon_all();

 private:
  std::filesystem::path path_;
};

}  // namespace emberline::record
