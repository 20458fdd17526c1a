#include "daemon/state/workspace.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/locate/file_search.h"
#include "daemon/operations/source_code.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Whether the profile has a path with the base name of `file` for which no local file exists.
bool lacks_file_named_like(const Profile& profile, const SourceFiles& files, const fs::path& file) {
  const std::string name = file.filename().string();
  return std::ranges::any_of(profile.symbols.functions, [&](const Function& function) {
    return base_name(profile.symbols.strings[function.file]) == name &&
           !is_file(files.local_file(function.file));
  });
}

}  // namespace

Workspace::Workspace(Server& server, ProfileStore& profiles)
    : server_(server), profiles_(profiles) {
  profiles.listen(std::bind_front(&Workspace::profile_changed, this));
}

void Workspace::set_folders(std::vector<fs::path> folders) {
  folders_ = std::move(folders);
  search_all_again();
}

void Workspace::set_settings(Settings settings) {
  const bool same_paths = PathSettings(settings) == settings_;
  settings_ = std::move(settings);
  if (same_paths) return costs_changed();
  search_all_again();
}

void Workspace::open_document(const TextDocument& document) {
  const fs::path real = edit_documents().open(document).real;
  // The file may have been created or moved since the search.
  for (auto& [id, sources] : sources_) {
    const RecordedCode* const code = sources.search->result();
    const SourceFiles* const files = code != nullptr ? &code->files() : nullptr;
    if (files != nullptr && !files->has_seen(real) && sources.searched_for.insert(real).second &&
        lacks_file_named_like(profiles_.get(id)->analyzer.profile(), *files, real)) {
      search_again(id);
    }
  }
}

void Workspace::change_document(const DocumentChange& change) { edit_documents().change(change); }
void Workspace::close_document(const TextDocument& document) { edit_documents().close(document); }

Documents& Workspace::edit_documents() {
  documents_ = std::make_shared<Documents>(*documents_);
  return *documents_;
}

Snapshot Workspace::snapshot(ProfileId id) const {
  ProfilePtr profile = profiles_.get(id);
  const ProfileSources& sources = sources_.at(id);
  const bool awaits_scripts =
      profile->inputs.depends_on_paths && !has_paths_of(profile->inputs.request);
  return {std::move(profile), sources.search, documents_, awaits_scripts};
}

VersionOptions Workspace::versions(ProfileId id) const {
  profiles_.get(id);
  return sources_.at(id).versions;
}

void Workspace::set_versions(ProfileId id, VersionOptions versions) {
  profiles_.get(id);
  sources_.at(id).versions = std::move(versions);
  search_again(id);
}

void Workspace::search_again(ProfileId id) {
  start_search(id);
  server_.notify<SourcesChanged>({id});
  costs_changed();
}

void Workspace::set_context(AnnotationContext context) {
  // This throws if the profile is not open.
  if (context.profile) profiles_.get(*context.profile);
  context_ = std::move(context);
  context_was_set_ = true;
  costs_changed();
}

std::optional<ShownProfile> Workspace::shown_profile() const {
  if (!context_.profile) return std::nullopt;
  std::vector<std::string> inputs;
  for (const auto& [id, sources] : sources_) {
    const Opened& opened = profiles_.get(id)->opened;
    inputs.insert(inputs.end(), opened.sources.begin(), opened.sources.end());
    inputs.insert(inputs.end(), opened.base.begin(), opened.base.end());
  }
  return ShownProfile{snapshot(*context_.profile), context_.view, context_.context,
                      settings_.annotations, std::move(inputs)};
}

void Workspace::profile_changed(ProfileId id, const ProfilePtr& profile) {
  const bool was_shown = context_.profile == id;
  if (profile) {
    const bool is_new = !sources_.contains(id);
    ProfileSources& sources = sources_[id];
    if (is_new) sources.versions = profile->inputs.versions;
    // What is known of a run holds until its input has other content. A mere `touch` changes
    // nothing.
    const auto fresh = kept_texts_of(profile->inputs);
    for (const Run run : kRuns) {
      if (!is_new && sources.kept[run]->fingerprint() == fresh[run]->fingerprint()) continue;
      sources.kept[run] = fresh[run];
      if (is_new) continue;
      (run == Run::main ? sources.versions.revision : sources.versions.base_revision).clear();
      if (run == Run::main) sources.versions.just_recorded = false;
    }
    sources.searched_for.clear();
    // The search for an earlier revision runs on, because requests may be waiting for it.
    sources.search = nullptr;
    start_search(id);
    if (is_new && !context_was_set_) context_ = {id};
  } else {
    sources_.at(id).stop.request_stop();
    sources_.erase(id);
    if (was_shown) context_ = {};
    if (was_shown && !context_was_set_ && !sources_.empty()) context_ = {sources_.rbegin()->first};
  }
  if (was_shown || context_.profile == id) costs_changed();
}

void Workspace::start_search(ProfileId id) {
  ProfileSources& sources = sources_.at(id);
  std::optional<std::stop_source> attempt =
      sources.search ? sources.search->start_attempt() : std::nullopt;
  if (!attempt) {
    sources.search = std::make_shared<SourceSearch>();
    attempt = sources.search->start_attempt();
  }
  RecordedCode::Request request = source_request(profiles_.get(id)->inputs, folders_, settings_);
  request.versions = sources.versions;
  request.kept = sources.kept;
  request.closed = sources.stop.get_token();
  server_.spawn([request = std::move(request), search = sources.search, attempt,
                 stop = sources.stop](const std::stop_token& ending) mutable {
    const std::stop_callback on_ending(ending, [&] { stop.request_stop(); });
    const std::stop_callback on_closing(stop.get_token(), [&] { attempt->request_stop(); });
    if (search->finish(find_profile_sources(std::move(request), attempt->get_token()), attempt))
      search->result()->keep_own_texts();
  });
}

void Workspace::search_all_again() {
  for (const auto& [id, sources] : sources_) {
    start_search(id);
    server_.notify<SourcesChanged>({id});
  }
  costs_changed();
}

void Workspace::costs_changed() const {
  for (const auto& listener : listeners_) listener();
}

}  // namespace emberline
