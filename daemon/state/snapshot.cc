#include "daemon/state/snapshot.h"

#include "core/base/error.h"
#include "core/io/uri.h"
#include "daemon/state/recorded_uri.h"

namespace emberline {

bool Snapshot::must_wait_to_analyze(const View& view) const {
  return view.only_my_code && (search->result() == nullptr || !search->result()->knows_own_files());
}

Analysis Snapshot::analyze(const View& view, const std::stop_token& stop) const {
  return {revision->analyzer, view, stop,
          view.only_my_code ? recorded(stop).own_files(stop) : OwnFiles{}};
}

CurrentCode::Options Snapshot::code_options(CurrentCode::Options options) const {
  options.documents = documents->texts();
  return options;
}

const PlacedFile* Snapshot::file_at(CurrentCode& code, const std::string& uri) const {
  const std::optional<RecordedUri> recorded = RecordedUri::parse(uri);
  if (!recorded) return code.in_file(uri_to_path(uri));
  const std::optional<StringId> path = profile().symbols.strings.find(recorded->path);
  return path && recorded->profile == opened().profile ? code.in_recorded_text(recorded->run, *path)
                                                       : nullptr;
}

std::optional<std::int64_t> Snapshot::document_version(const std::string& uri) const {
  const Document* const document = documents->find(uri_to_path(uri));
  return document != nullptr ? std::optional(document->version) : std::nullopt;
}

VersionNotes Snapshot::versions_of(const LineView& view, const PlacedFile& file) const {
  VersionNotes notes = describe_versions(view, file);
  for (VersionInfo& version : notes.versions) {
    if (version.source == VersionSource::none) continue;
    version.uri = RecordedUri{opened().profile, version.baseline ? Run::baseline : Run::main,
                              version.recorded}
                      .text();
  }
  return notes;
}

LineView ShownProfile::lines_in_context(const View& of, const std::stop_token& stop) const {
  try {
    return {analyze(of, stop), context};
  } catch (const Error& error) {
    if (error.field() != "pivot" && error.field() != "at") throw;
    return {analyze(of, stop), {}};
  }
}

}  // namespace emberline
