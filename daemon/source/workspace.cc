#include "daemon/source/workspace.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/text.h"
#include "daemon/log.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Whether a recorded path with the base name of `file` has no local file, or has lost it.
bool misses_namesake(const Profile& profile, const SourceFiles& files, const fs::path& file) {
  const std::string name = file.filename().string();
  return std::ranges::any_of(profile.symbols.functions, [&](const Function& function) {
    return base_name(profile.symbols.strings[function.file]) == name &&
           !is_file(files.local_file(function.file));
  });
}

/// A profile that has nothing to do with the workspace may lie beside its own sources, unless it is
/// in a folder that holds all sorts of things.
SourceFiles find_files(const OpenProfile& profile, const std::vector<fs::path>& folders,
                       const PathSettings& settings, const std::stop_token& stop) {
  const Symbols& symbols = profile.analyzer.profile().symbols;
  SourceFiles files = find_sources(symbols, folders, settings, stop);
  const fs::path beside = real_path(profile.request.sources.front()).parent_path();
  const char* home = std::getenv("HOME");
  const bool related = std::ranges::any_of(files.resolutions(), [](const auto& entry) {
    return entry.second.own || !entry.second.candidates.empty();
  });
  const bool searched = std::ranges::any_of(
      folders, [&](const fs::path& folder) { return is_within(beside, real_path(folder)); });
  const bool crowded = is_within("/tmp", beside) || (home != nullptr && is_within(home, beside)) ||
                       beside.filename() == "Downloads";
  return related || searched || crowded ? files : find_sources(symbols, {beside}, settings, stop);
}

}  // namespace

LineView Annotated::line_view(const View& of, const std::stop_token& stop) const {
  try {
    return sources.line_view(of, context, stop);
  } catch (const Error& error) {
    if (error.field() != "pivot" && error.field() != "at") throw;
    return sources.line_view(of, {}, stop);
  }
}

Workspace::Workspace(Services& services) : services_(services) {
  services.profiles.listen(std::bind_front(&Workspace::profile_changed, this));
  services.own_files = [this](const ProfilePtr& profile) -> ViewSource::FindOwnFiles {
    return [search = profiles_.at(profile->opened.profile).search](const std::stop_token& stop) {
      return search->wait(stop).own_files();
    };
  };
}

void Workspace::set_folders(std::vector<fs::path> folders) {
  folders_ = std::move(folders);
  search_again();
}

void Workspace::set_settings(Settings settings) {
  const bool same_paths = PathSettings(settings) == settings_;
  settings_ = std::move(settings);
  if (same_paths) return changed();
  search_again();
}

void Workspace::open_document(const fs::path& file, Document document) {
  const fs::path real = real_path(file);
  documents_[real] = std::move(document);
  // The file may have been made or moved since the search.
  for (auto& [id, tracked] : profiles_) {
    const SourceFiles* files = tracked.search->result();
    if (files != nullptr && !files->found().contains(real) && tracked.retried.insert(real).second &&
        misses_namesake(services_.profiles.get(id)->analyzer.profile(), *files, real)) {
      search(id);
      services_.server.notify<SourcesChanged>({id});
      changed();
    }
  }
}

Document* Workspace::document(const fs::path& file) {
  const auto open = documents_.find(real_path(file));
  return open == documents_.end() ? nullptr : &open->second;
}

void Workspace::close_document(const fs::path& file) { documents_.erase(real_path(file)); }

Sources Workspace::sources(ProfileId id) const {
  ViewSource views = services_.source(id);
  const Tracked& tracked = profiles_.at(id);
  return {std::move(views), tracked.search, tracked.baselines, documents_};
}

void Workspace::set_context(AnnotationContext context) {
  if (context.profile) services_.profiles.get(*context.profile);
  context_ = std::move(context);
  context_was_set_ = true;
  changed();
}

std::optional<Annotated> Workspace::annotated() const {
  if (!context_.profile) return std::nullopt;
  return Annotated{sources(*context_.profile), context_.view, context_.context,
                   settings_.annotations};
}

void Workspace::profile_changed(ProfileId id, const ProfilePtr& profile) {
  const auto old = profiles_.find(id);
  const bool is_new = old == profiles_.end();
  const bool was_shown = context_.profile == id;
  if (!is_new && !profile) old->second.stop.request_stop();
  if (profile) {
    profiles_[id] = {.baselines = std::make_shared<Baselines>(*profile),
                     .stop = is_new ? std::stop_source() : old->second.stop};
    search(id);
    if (is_new && !context_was_set_) context_ = {id};
  } else {
    profiles_.erase(id);
    if (was_shown) context_ = {};
    if (was_shown && !context_was_set_ && !profiles_.empty())
      context_ = {profiles_.rbegin()->first};
  }
  if (was_shown || context_.profile == id) changed();
}

void Workspace::search(ProfileId id) {
  Tracked& tracked = profiles_.at(id);
  tracked.search = std::make_shared<SourceSearch>();
  // A search that is overtaken runs on, since requests may be waiting for it.
  const auto work = [profile = services_.profiles.get(id), folders = folders_,
                     settings = PathSettings(settings_), baselines = tracked.baselines,
                     search = tracked.search, closed = tracked.stop](const std::stop_token& exit) {
    const std::stop_callback on_exit(exit, [&] { closed.request_stop(); });
    SourceFiles files;
    try {
      files = find_files(*profile, folders, settings, closed.get_token());
      baselines->capture(files, closed.get_token());
    } catch (const std::exception& error) {
      if (!closed.stop_requested())
        log::warn(std::string("searching for sources: ") + error.what());
    }
    search->finish(std::move(files));
  };
  services_.server.spawn(Lane::load, work);
}

void Workspace::search_again() {
  for (const auto& [id, tracked] : profiles_) {
    search(id);
    services_.server.notify<SourcesChanged>({id});
  }
  changed();
}

void Workspace::changed() const {
  for (const auto& listener : listeners_) listener();
}

}  // namespace emberline
