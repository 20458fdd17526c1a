#pragma once
#include <array>
#include <cstdint>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "core/history/spelled_name.h"
#include "core/model/profile.h"

// What a profile says about the text of its source files. A text can be checked against it.
namespace emberline {

/// One of the two runs of a comparison. Any other profile has only the first.
enum class Run { main, baseline };
inline constexpr std::array kRuns{Run::main, Run::baseline};

/// One value for each run.
template <class T>
struct PerRun : std::array<T, 2> {
  T& operator[](Run run) { return this->at(static_cast<std::size_t>(run)); }
  const T& operator[](Run run) const { return this->at(static_cast<std::size_t>(run)); }
};

struct FunctionEvidence {
  SpelledName name{""};
  /// Whether the function is defined in this file. Otherwise its lines here were inlined into it.
  bool is_defined_here = false;
  /// Where it starts in this file, or 0 if that is not known.
  std::int32_t start_line = 0;
  /// Each line that was on a sample's stack, with the spelled names of some functions that it
  /// called.
  std::map<std::int32_t, std::vector<std::string>> lines;
};

/// What one run says about one recorded path.
struct FileEvidence {
  std::map<FunctionId, FunctionEvidence> functions;
  /// The frames of the run that are in this file.
  std::vector<FrameId> frames;
  /// The SHA-256 of the file that was compiled, or empty if that is not known.
  std::string checksum;
  /// The profiler charges the lines of an inlined function to its caller, as perf and V8 do. A line
  /// that lies outside its function then proves nothing.
  bool may_hide_inlining = false;
  /// Such a line may even be of another file, as with V8, so that it can fall on anything.
  bool may_have_foreign_lines = false;
};

/// Indexed by run and then by recorded path. It takes one pass over the profile's stacks.
PerRun<std::map<StringId, FileEvidence>> gather_evidence(const Profile& profile,
                                                         const std::stop_token& stop);

}  // namespace emberline
