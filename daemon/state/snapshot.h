#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>

#include "core/history/current_code.h"
#include "core/reports/code/cells.h"
#include "core/reports/code/line_view.h"
#include "core/reports/code/version_notes.h"
#include "daemon/state/documents.h"
#include "daemon/state/profile_store.h"
#include "daemon/state/source_search.h"

namespace emberline {

/// Everything that a request needs to know about one profile: its revision, its source files and
/// the editor's documents, as they were when the request arrived. It is made on the event loop and
/// used on any thread. It must outlive the `Analysis`, `LineView` and `CurrentCode` that it
/// returns.
///
/// Whatever needs the source files waits until the search for them has finished.
struct Snapshot {
  ProfilePtr revision;
  std::shared_ptr<const SourceSearch> search;
  std::shared_ptr<const Documents> documents;
  /// Whether the profile is due to be read again, because new path settings may lead to its
  /// scripts.
  bool awaits_scripts = false;

  const Profile& profile() const { return revision->analyzer.profile(); }
  const Opened& opened() const { return revision->opened; }
  const RecordedCode& recorded(const std::stop_token& stop) const { return search->wait(stop); }

  /// Whether `analyze` would have to wait for the source files.
  bool must_wait_to_analyze(const View& view) const;
  Analysis analyze(const View& view, const std::stop_token& stop) const;

  /// Follows frames to the files as they are in the editor, or else on disk.
  CurrentCode code(const std::stop_token& stop, CurrentCode::Options options = {}) const {
    return {recorded(stop), code_options(std::move(options)), stop};
  }
  CurrentCode::Options code_options(CurrentCode::Options options) const;
  /// The local file or the recorded text that a URI names. It is null if it has none of the
  /// profile's code.
  const PlacedFile* file_at(CurrentCode& code, const std::string& uri) const;
  /// The editor's version of the document at a URI, if it is open.
  std::optional<std::int64_t> document_version(const std::string& uri) const;
  /// Like `describe_versions`, with the URI of each version.
  VersionNotes versions_of(const LineView& view, const PlacedFile& file) const;
};

/// A snapshot of the profile whose costs the editor shows, with the view and settings to show.
struct ShownProfile : Snapshot {
  View view;
  Selection context;
  AnnotationSettings settings;
  /// The inputs of all open profiles, from which this profile's names must be told apart.
  std::vector<std::string> open_inputs;

  /// The view `of` within `context`. A reload or a filter may have removed the context's box, and
  /// then the whole view is used.
  LineView lines_in_context(const View& of, const std::stop_token& stop) const;
};

}  // namespace emberline
