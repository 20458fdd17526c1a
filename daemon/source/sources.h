#pragma once
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "core/source/file_report.h"
#include "core/source/source_files.h"
#include "daemon/services.h"

// What a request needs to know of source files, safe to use off the event loop.
namespace emberline {

using Text = std::shared_ptr<const std::string>;

struct Document {
  Text text;
  std::int64_t version = 0;
};
/// The editor's open files, by their paths with links resolved.
using Documents = std::map<std::filesystem::path, Document>;

/// The text that each file had when one revision of a profile first found it.
class Baselines {
 public:
  struct Baseline {
    /// Null if the file cannot be read.
    Text text;
    bool newer_than_profile = false;
  };

  explicit Baselines(const OpenProfile& profile);

  /// Reads the file if this is the first time.
  Baseline of(const std::filesystem::path& file);
  /// Reads the user's own files now, before an edit or a change of branch can.
  void capture(const SourceFiles& files, const std::stop_token& stop);

 private:
  using Time = std::chrono::system_clock::time_point;

  Time written_;
  Time recorded_;
  std::mutex mutex_;
  std::map<std::filesystem::path, Baseline> files_;
};

/// The outcome of one search for a profile's files, once there is one.
class SourceSearch {
 public:
  void finish(SourceFiles files);
  const SourceFiles& wait(const std::stop_token& stop) const;
  /// Null while it runs.
  const SourceFiles* result() const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any finished_;
  std::optional<SourceFiles> files_;
};

/// A place that an editor can go to.
struct LocalLine {
  std::filesystem::path file;
  /// In the current text; 0 if unknown.
  std::int32_t line = 0;
};

/// One revision of a profile, its files and the open documents, as they were when it was made.
struct Sources {
  ViewSource views;
  std::shared_ptr<const SourceSearch> search;
  std::shared_ptr<Baselines> baselines;
  Documents documents;

  const Profile& profile() const { return views.profile().analyzer.profile(); }
  const SourceFiles& files(const std::stop_token& stop) const { return search->wait(stop); }

  LineView line_view(const View& view, const Selection& context, const std::stop_token& stop,
                     bool align_runs = true) const;
  /// Nothing if the profile does not name the file.
  std::optional<TrackedFile> track(const std::filesystem::path& file,
                                   const std::stop_token& stop) const;
  /// Nothing if the file was not found.
  std::optional<LocalLine> locate(const SourceLine& recorded, const std::stop_token& stop) const;
};

}  // namespace emberline
