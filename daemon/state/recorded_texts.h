#pragma once
#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>
#include <stop_token>

#include "core/locate/source_files.h"
#include "daemon/state/documents.h"
#include "daemon/state/profile_store.h"

namespace emberline {

/// The text of a source file on disk, or null if it cannot be read.
SharedText read_shared_text(const std::filesystem::path& file);

/// The texts that one revision of a profile counts its lines in. The text that a file has on disk
/// when it is first asked for is taken to be its recorded text. It may be used on any thread.
class RecordedTexts {
 public:
  struct Recorded {
    /// Null if the file cannot be read.
    SharedText text;
    /// The file was written after the profile was recorded, so `text` may be the wrong one.
    bool newer_than_profile = false;
  };

  explicit RecordedTexts(const OpenProfile& profile);

  Recorded of(const std::filesystem::path& file);
  /// Reads the user's own files now, before an edit or a change of branch replaces them.
  void capture(const SourceFiles& files, const std::stop_token& stop);

 private:
  using Time = std::chrono::system_clock::time_point;

  /// When the profile's file was written, and when the recording began.
  Time written_;
  Time recorded_;
  std::mutex mutex_;
  std::map<std::filesystem::path, Recorded> files_;
};

}  // namespace emberline
