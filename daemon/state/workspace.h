#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "daemon/rpc/server.h"
#include "daemon/state/snapshot.h"
#include "protocol/annotation_methods.h"
#include "protocol/lifecycle.h"

namespace emberline {

/// What the editor has told us: its folders, settings and documents, and whose costs it shows.
/// The workspace searches for each open profile's source files, and searches again when the answer
/// may have changed. Only the event loop may use it.
class Workspace {
 public:
  Workspace(Server& server, ProfileStore& profiles);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const std::vector<std::filesystem::path>& folders() const { return folders_; }
  void set_folders(std::vector<std::filesystem::path> folders);
  const Settings& settings() const { return settings_; }
  void set_settings(Settings settings);
  /// Whether a load with `request` looks for files where the workspace now does.
  bool has_paths_of(const LoadRequest& request) const {
    return request.folders == folders_ && request.paths == PathSettings(settings_);
  }

  void open_document(const TextDocument& document);
  void change_document(const DocumentChange& change);
  void close_document(const TextDocument& document);

  /// These throw if the profile is not open.
  Snapshot snapshot(ProfileId id) const;
  VersionOptions versions(ProfileId id) const;
  void set_versions(ProfileId id, VersionOptions versions);
  /// Looks for the profile's source files again, and tells the client.
  void search_again(ProfileId id);

  /// Which profile's costs the editor shows. Until `set_context` is first called, it is the profile
  /// that was opened last.
  const AnnotationContext& context() const { return context_; }
  void set_context(AnnotationContext context);
  /// Absent if the editor shows no profile's costs.
  std::optional<ShownProfile> shown_profile() const;
  /// `listener` is called when the costs to show may have changed, other than by an edit.
  void on_costs_changed(std::function<void()> listener) {
    listeners_.push_back(std::move(listener));
  }

 private:
  /// What is kept for each open profile.
  struct ProfileSources {
    PerRun<std::shared_ptr<KeptTexts>> kept;
    VersionOptions versions;
    std::shared_ptr<SourceSearch> search;
    /// Stops the profile's searches when it is closed.
    std::stop_source stop;
    /// The documents whose opening has caused another search. Each may do so once.
    std::set<std::filesystem::path> searched_for;
  };

  /// Gives the documents to change, and leaves those of earlier snapshots as they are.
  Documents& edit_documents();
  void profile_changed(ProfileId id, const ProfilePtr& profile);
  void start_search(ProfileId id);
  void search_all_again();
  void costs_changed() const;

  Server& server_;
  ProfileStore& profiles_;
  std::vector<std::filesystem::path> folders_;
  Settings settings_;
  std::shared_ptr<Documents> documents_ = std::make_shared<Documents>();
  std::map<ProfileId, ProfileSources> sources_;
  AnnotationContext context_;
  bool context_was_set_ = false;
  std::vector<std::function<void()>> listeners_;
};

}  // namespace emberline
