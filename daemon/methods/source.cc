#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/history/comments.h"
#include "core/io/uri.h"
#include "core/locate/file_search.h"
#include "core/reports/code/file_report.h"
#include "core/reports/code/lines.h"
#include "core/reports/rows.h"
#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"
#include "daemon/state/recorded_uri.h"
#include "protocol/report_methods.h"

namespace emberline {
namespace {

LineCosts current_line_costs(const Snapshot& from, const LineCostsParams& params,
                             const std::stop_token& stop) {
  const LineView view(from.analyze(params.view, stop), params.context);
  CurrentCode code = from.code(stop, {.approximates_baseline = params.align_runs.value_or(false)});
  const PlacedFile* const file = from.file_at(code, params.uri);
  if (file == nullptr) return {summarize(view.analysis)};
  FileLines costs = line_costs(view, *file);
  return {summarize(view.analysis), std::move(costs.lines), from.document_version(params.uri),
          std::move(costs.removed), from.versions_of(view, *file).versions};
}

std::vector<std::string> candidate_uris(const Resolution& resolution) {
  std::vector<std::string> uris;
  uris.reserve(resolution.candidates.size());
  for (const auto& candidate : resolution.candidates) uris.push_back(path_to_uri(candidate));
  return uris;
}

bool has_source_map(const PlacedFile& script) {
  return script.text->find("sourceMappingURL=") != npos || is_file(script.path.string() + ".map");
}

Located locate(const Snapshot& from, const LocateParams& params, const std::stop_token& stop) {
  const Analysis analysis = from.analyze(params.view, stop);
  CurrentCode code = from.code(stop, {.scans_again = true});
  const HottestLine hottest = hottest_line(analysis, params, code);
  const Frame& frame = analysis.symbols().frames[hottest.frame];
  if (hottest.is_all_inlined) {
    return {
        .uri = path_to_uri(hottest.place.file->path),
        .line = hottest.place.line,
        .reason = "This function's samples are all in code that was inlined from other files.",
        .recorded = std::string(analysis.symbols().strings[code.file_of_function(frame.function)])};
  }
  if (frame.file == StringId::empty)
    return {.reason = "The profile does not say which file this frame is in."};
  const std::string recorded(analysis.symbols().strings[frame.file]);
  // A label's frame has the label's key for its file.
  if (frame.line == 0 && (std::ranges::count(params.view.tag_root, recorded) > 0 ||
                          std::ranges::count(params.view.tag_leaf, recorded) > 0)) {
    return {.reason = "This frame stands for a label, so it has no source."};
  }
  Located located{.line = hottest.place.line, .recorded = recorded};
  const RecordedFile* const version = code.recorded().find(hottest.run, frame.file, stop);
  const PlacedFile* const file = hottest.place.file;
  if (from.awaits_scripts && file != nullptr && has_source_map(*file)) {
    return {.reason = printable(base_name(recorded)) +
                      " has a source map, so the profile is being read again with the names and "
                      "lines of its sources."};
  }
  if (version != nullptr && (file == nullptr || hottest.is_removed ||
                             (hottest.place.line == 0 && file->origins.front().differs))) {
    located.recorded_uri = RecordedUri{from.opened().profile, hottest.run, recorded}.text();
    located.recorded_line =
        version->fit.of(frame.function)
            .place(frame.line > 0 ? frame.line
                                  : analysis.symbols().function_of(hottest.frame).start_line);
  }
  if (file != nullptr) {
    located.uri = path_to_uri(file->path);
    const FramePlace& place = file->frames[hottest.run].at(hottest.frame);
    if (place.fate == FramePlace::Fate::unknown) {
      located.reason =
          "The profile was recorded from another version of this file, so the line is not known.";
    } else if (place.is_approximate) {
      located.reason =
          "The recorded version of this file is not known for sure, so the line may be off.";
    }
    return located;
  }
  const Resolution& resolution = code.recorded().files().resolution(frame.file);
  // The file is too large for its lines to be followed.
  if (version == nullptr && is_file(resolution.file))
    return {.uri = path_to_uri(resolution.shown), .line = frame.line, .recorded = recorded};
  if (parse_path(recorded).parts.empty()) {
    return {.reason =
                fmt::format("This frame is in {}, which is not a file.", printable(recorded))};
  }
  located.line = frame.line;
  located.candidates = candidate_uris(resolution);
  const std::size_t count = located.candidates.size();
  located.reason = printable(recorded) +
                   (version != nullptr ? " is no longer in the workspace."
                    : count == 0       ? " was not found in the workspace."
                    : count == 1 ? " was not found. A file of that name seems to be another one."
                                 : fmt::format(" could be any of {} files.", count));
  return located;
}

OwnFileList own_files(const Snapshot& from, const ProfileParams& /*params*/,
                      const std::stop_token& stop) {
  OwnFileList own;
  for (const StringId id : from.recorded(stop).own_files(stop)) {
    own.files.emplace_back(from.profile().symbols.strings[id]);
  }
  return own;
}

MissingFiles missing_files(const Snapshot& from, const ProfileParams& /*params*/,
                           const std::stop_token& stop) {
  MissingFiles missing;
  CurrentCode code = from.code(stop, {.scans_again = true});
  for (const auto& [id, resolution] : code.recorded().files().resolutions()) {
    const std::string_view recorded = from.profile().symbols.strings[id];
    const auto is_followed = [&, path = id](Run run) {
      return code.file_of_path(run, path) != nullptr;
    };
    if (is_file(resolution.file) || parse_path(recorded).parts.empty() ||
        std::ranges::any_of(kRuns, is_followed))
      continue;
    missing.files.push_back(
        {std::string(recorded), candidate_uris(resolution), !resolution.may_be_own});
  }
  std::ranges::sort(missing.files, {}, &MissingFile::recorded);
  return missing;
}

/// A script's lines are not those of the file that it was compiled from.
void refuse_source_of_script(std::string_view recorded, const std::filesystem::path& local) {
  const RecordedPath path = parse_path(recorded);
  if (path.parts.empty() || !is_javascript(path.parts.back()) ||
      !compiles_to_javascript(local.string()))
    return;
  throw bad_field("uri",
                  fmt::format("The profile has the lines of {0}, which are not those of {1}. "
                              "Choose the compiled {0}; its source map then leads to {1}.",
                              printable(path.parts.back()), printable(local.filename().string())));
}

Listing list(const Snapshot& from, const PatternParams& params, const std::stop_token& stop) {
  CurrentCode code = from.code(stop, {.scans_again = true});
  return listing(from.analyze(params.view, stop), params.pattern, code);
}

std::optional<std::int32_t> line_in_recorded_text(const Snapshot& from,
                                                  const RecordedTextParams& params,
                                                  const RecordedFile& recorded,
                                                  const std::stop_token& stop) {
  if (!params.current_uri || !params.current_line) return std::nullopt;
  CurrentCode code = from.code(stop);
  const PlacedFile* const current = from.file_at(code, *params.current_uri);
  if (current == nullptr) return std::nullopt;
  const Route back(*current->text, *recorded.text, current->path.string());
  const std::int32_t line = std::max(*params.current_line, 1);
  return back.to(line).line != 0 ? back.to(line).line : back.place_of_removed(line);
}

auto recorded_text(State& state, const RecordedTextParams& params) {
  const std::optional<RecordedUri> uri = RecordedUri::parse(params.uri);
  if (!uri) throw bad_field("uri", quoted_excerpt(params.uri) + " does not name a recorded text");
  return Work{Lane::background, [uri, params, from = state.workspace.snapshot(uri->profile)](
                                    const std::stop_token& stop) {
                const std::optional<StringId> path = from.profile().symbols.strings.find(uri->path);
                const RecordedFile* const file =
                    path ? from.recorded(stop).find(uri->run, *path, stop) : nullptr;
                if (file == nullptr)
                  throw bad_field("uri", "the recorded text of " + quoted_excerpt(uri->path) +
                                             " was not found");
                return RecordedText{repair_utf8(*file->text),
                                    line_in_recorded_text(from, params, *file, stop)};
              }};
}

auto set_revision(State& state, const RevisionParams& params) {
  VersionOptions versions = state.workspace.versions(params.profile);
  versions.revision = params.revision.value_or(versions.revision);
  versions.base_revision = params.base_revision.value_or(versions.base_revision);
  return Work{Lane::background, [&state, versions, from = state.workspace.snapshot(params.profile)](
                                    const std::stop_token& stop) {
                return [&state, id = from.opened().profile,
                        named = from.recorded(stop).with_hashes(versions, stop)] {
                  state.workspace.set_versions(id, named);
                  return Revisions{named.revision, named.base_revision};
                };
              }};
}

}  // namespace

void bind_source_methods(State& state) {
  bind_source_query<LineCostsMethod>(state, current_line_costs);
  bind_source_query<LocateMethod>(state, locate);
  bind_source_query<OwnFilesMethod>(state, own_files);
  bind_source_query<MissingFilesMethod>(state, missing_files);
  bind_source_query<ListMethod>(state, list);
  state.server.router().request<RecordedTextMethod>(
      std::bind_front(recorded_text, std::ref(state)));
  state.server.router().request<SetRevisionMethod>(std::bind_front(set_revision, std::ref(state)));
  state.server.router().request<InferMappingMethod>([&](const InferMappingParams& params) {
    const std::filesystem::path local = uri_to_path(params.uri);
    refuse_source_of_script(params.recorded, local);
    return infer_mapping(params.recorded, local, state.workspace.folders());
  });
}

}  // namespace emberline
