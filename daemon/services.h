#pragma once
#include <functional>
#include <stop_token>

#include "daemon/profiles.h"
#include "daemon/server/server.h"

namespace emberline {

/// Applies a view to one revision of a profile. Made on the event loop, called off it; it keeps the
/// profile alive, so the `Analysis` must not outlive it.
class ViewSource {
 public:
  /// May wait for the workspace to be searched.
  using FindOwnFiles = std::function<OwnFiles(std::stop_token)>;

  ViewSource(ProfilePtr profile, FindOwnFiles find_own_files)
      : profile_(std::move(profile)), find_own_files_(std::move(find_own_files)) {}

  Analysis analyze(const View& view, const std::stop_token& stop) const {
    const bool needed = view.only_my_code && find_own_files_;
    return {profile_->analyzer, view, stop, needed ? find_own_files_(stop) : OwnFiles{}};
  }
  const OpenProfile& profile() const { return *profile_; }

 private:
  ProfilePtr profile_;
  FindOwnFiles find_own_files_;
};

/// What handlers share. It lives as long as the daemon; only the event loop may change it.
struct Services {
  Server server;
  ProfileStore profiles;
  Limits limits;
  /// Set by whoever knows the workspace.
  std::function<ViewSource::FindOwnFiles(const ProfilePtr&)> own_files;
  std::function<std::vector<std::filesystem::path>()> folders;

  ViewSource source(ProfileId id) const {
    ProfilePtr profile = profiles.get(id);
    return {profile, own_files ? own_files(profile) : nullptr};
  }

  /// Binds a method whose result is `report(analysis, params)`, run on the pool, under the view
  /// that `adjust` makes of the request's.
  template <class Method, class Report, class Adjust = std::identity>
  void query(Report report, Adjust adjust = {}) {
    server.router().request<Method>(
        Lane::query, [this, report, adjust](const typename Method::Params& params) {
          return [report, params, view = View(adjust(params.view)),
                  from = source(params.profile)](const std::stop_token& stop) {
            return typename Method::Result{report(from.analyze(view, stop), params),
                                           {from.profile().opened.revision}};
          };
        });
  }
};

}  // namespace emberline
