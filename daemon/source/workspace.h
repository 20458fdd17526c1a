#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "daemon/source/sources.h"
#include "protocol/annotation_methods.h"
#include "protocol/lifecycle.h"

namespace emberline {

/// The annotation context, with all that its requests need.
struct Annotated {
  Sources sources;
  View view;
  Selection context;
  AnnotationSettings settings;

  /// A context that the view no longer has, after a reload or a filter, is all of the view.
  LineView line_view(const View& of, const std::stop_token& stop) const;
};

/// The editor's side of things: its folders, settings and documents, the search for each profile's
/// files, and which profile annotates them. Only the event loop may use it.
class Workspace {
 public:
  explicit Workspace(Services& services);

  Services& services() const { return services_; }
  const std::vector<std::filesystem::path>& folders() const { return folders_; }
  void set_folders(std::vector<std::filesystem::path> folders);
  const Settings& settings() const { return settings_; }
  void set_settings(Settings settings);

  void open_document(const std::filesystem::path& file, Document document);
  /// Null if it is not open.
  Document* document(const std::filesystem::path& file);
  void close_document(const std::filesystem::path& file);

  /// An id that is not open is an error.
  Sources sources(ProfileId id) const;

  const AnnotationContext& context() const { return context_; }
  /// From now on, opening a profile leaves the context alone.
  void set_context(AnnotationContext context);
  /// Nothing if no profile annotates the source.
  std::optional<Annotated> annotated() const;
  /// `listener` is called when what editors show may have changed, other than by an edit.
  void on_change(std::function<void()> listener) { listeners_.push_back(std::move(listener)); }

  /// Binds a method whose result is `report(annotated, params, stop)`, and empty when no profile
  /// annotates the source. It gets a thread of its own, because it may have to wait for the search,
  /// which must not hold up a graph.
  template <class Method, class Report>
  void annotation(Report report) {
    services_.server.router().request<Method>(
        Lane::load, [this, report](const typename Method::Params& params) {
          return [report, params, from = annotated()](const std::stop_token& stop) {
            return from ? report(*from, params, stop) : typename Method::Result{};
          };
        });
  }

 private:
  struct Tracked {
    std::shared_ptr<Baselines> baselines;
    std::shared_ptr<SourceSearch> search;
    std::stop_source stop;
    /// Files that have had the search repeated, which each may do once.
    std::set<std::filesystem::path> retried;
  };

  void profile_changed(ProfileId id, const ProfilePtr& profile);
  void search(ProfileId id);
  void search_again();
  void changed() const;

  Services& services_;
  std::vector<std::filesystem::path> folders_;
  Settings settings_;
  Documents documents_;
  std::map<ProfileId, Tracked> profiles_;
  AnnotationContext context_;
  bool context_was_set_ = false;
  std::vector<std::function<void()>> listeners_;
};

}  // namespace emberline
