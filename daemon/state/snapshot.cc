#include "daemon/state/snapshot.h"

#include "core/base/error.h"

namespace emberline {

bool Snapshot::must_wait_to_analyze(const View& view) const {
  return view.only_my_code && search->result() == nullptr;
}

Analysis Snapshot::analyze(const View& view, const std::stop_token& stop) const {
  return {revision->analyzer, view, stop, view.only_my_code ? files(stop).own_files() : OwnFiles{}};
}

LineView Snapshot::line_view(const View& view, const Selection& context,
                             const std::stop_token& stop, bool align_runs) const {
  return {analyze(view, stop), context, files(stop), align_runs};
}

std::optional<TrackedFile> Snapshot::track(const std::filesystem::path& file,
                                           const std::stop_token& stop) const {
  const std::filesystem::path real = real_path(file);
  std::vector<StringId> paths = files(stop).recorded_paths(real);
  if (paths.empty()) return std::nullopt;
  const RecordedTexts::Recorded recorded = recorded_texts->of(real);
  const Document* const document = documents->find(file);
  const SharedText text = document != nullptr ? document->text : read_shared_text(real);
  if (!recorded.text || !text) return std::nullopt;
  // A library's files have the time of their installation, which says nothing about their text.
  const bool newer = recorded.newer_than_profile && files(stop).resolution(paths.front()).own;
  return TrackedFile{std::move(paths), text, LineMap(*recorded.text, *text),
                     document != nullptr ? std::optional(document->version) : std::nullopt, newer};
}

std::optional<LocalLine> Snapshot::locate(const SourceLine& recorded,
                                          const std::stop_token& stop) const {
  const Resolution& resolution = files(stop).resolution(recorded.file);
  if (resolution.file.empty()) return std::nullopt;
  // If the file is open under another name, the line is counted in that document, so go there.
  const Document* const document = documents->find(resolution.shown);
  const std::filesystem::path& path = document != nullptr ? document->path : resolution.shown;
  if (const auto file = track(path, stop))
    return LocalLine{path, file->moves.nearest(recorded.line)};
  // The file has gone, or is too large for its edits to be followed.
  if (!is_file(resolution.file)) return std::nullopt;
  return LocalLine{path, recorded.line};
}

LineView ShownProfile::lines_in_context(const View& of, const std::stop_token& stop) const {
  try {
    return line_view(of, context, stop);
  } catch (const Error& error) {
    if (error.field() != "pivot" && error.field() != "at") throw;
    return line_view(of, {}, stop);
  }
}

}  // namespace emberline
