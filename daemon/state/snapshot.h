#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>

#include "core/reports/code/file_report.h"
#include "daemon/state/documents.h"
#include "daemon/state/profile_store.h"
#include "daemon/state/recorded_texts.h"
#include "daemon/state/source_search.h"

namespace emberline {

/// A place that an editor can go to.
struct LocalLine {
  std::filesystem::path file;
  /// In the file's current text. It is 0 if the profile does not say.
  std::int32_t line = 0;
};

/// Everything that a request needs to know about one profile: its revision, its source files and
/// the editor's documents, as they were when the request arrived. It is made on the event loop and
/// used on any thread. It must outlive the `Analysis` and `LineView` that it returns.
///
/// Whatever needs the source files waits until the search for them has finished.
struct Snapshot {
  ProfilePtr revision;
  std::shared_ptr<const SourceSearch> search;
  std::shared_ptr<RecordedTexts> recorded_texts;
  std::shared_ptr<const Documents> documents;

  const Profile& profile() const { return revision->analyzer.profile(); }
  const Opened& opened() const { return revision->opened; }
  const SourceFiles& files(const std::stop_token& stop) const { return search->wait(stop); }

  /// Whether `analyze` would have to wait for the source files.
  bool must_wait_to_analyze(const View& view) const;
  Analysis analyze(const View& view, const std::stop_token& stop) const;
  LineView line_view(const View& view, const Selection& context, const std::stop_token& stop,
                     bool align_runs = true) const;

  /// A local file's current text, and how its recorded lines lead there. It is absent if the
  /// profile does not name the file, or the file cannot be read.
  std::optional<TrackedFile> track(const std::filesystem::path& file,
                                   const std::stop_token& stop) const;
  /// Where a recorded line is now. It is absent if the line's file was not found.
  std::optional<LocalLine> locate(const SourceLine& recorded, const std::stop_token& stop) const;
};

/// A snapshot of the profile whose costs the editor shows, with the view and settings to show.
struct ShownProfile : Snapshot {
  View view;
  Selection context;
  AnnotationSettings settings;

  /// The view `of` within `context`. A reload or a filter may have removed the context's box, and
  /// then the whole view is used.
  LineView lines_in_context(const View& of, const std::stop_token& stop) const;
};

}  // namespace emberline
