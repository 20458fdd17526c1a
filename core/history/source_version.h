#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace emberline {

using SharedText = std::shared_ptr<const std::string>;

/// The times of the oldest and the newest commit that a program can have been built from.
struct BuildPeriod {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// One version of a source file, and where it came from.
struct SourceVersion {
  SharedText text;
  /// The full hash of a commit that has this text. It is empty for a text that was read from disk.
  std::string commit;
  /// The first line of that commit's message.
  std::string subject;
  /// When the commit was made or the file was written, in seconds since the Unix epoch.
  std::int64_t time = 0;
  /// Sampled lines that are other code in another version, which fits the profile equally well.
  std::vector<std::int32_t> doubtful_lines;
  /// Set if the version was out of date when the profile was recorded, so that an old build ran.
  std::optional<BuildPeriod> old_build;
};

}  // namespace emberline
