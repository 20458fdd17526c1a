#pragma once
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/cache.h"
#include "core/model/profile.h"
#include "core/view/frame_tree.h"
#include "core/view/identity.h"
#include "core/view/idle.h"
#include "core/view/metric_values.h"
#include "core/view/noise.h"
#include "core/view/view.h"
#include "core/view/weights.h"

namespace emberline {

/// The recorded paths that name the user's own files, for `View::only_my_code`.
using OwnFiles = std::vector<StringId>;

/// Ties a profile to a cache, which other profiles may share. Any number of threads may build an
/// `Analysis` from it at once. Destroying it drops the profile's results from the cache.
class Analyzer {
 public:
  explicit Analyzer(std::shared_ptr<const Profile> profile,
                    std::shared_ptr<Cache> cache = std::make_shared<Cache>());
  ~Analyzer();
  Analyzer(const Analyzer&) = delete;
  Analyzer& operator=(const Analyzer&) = delete;

  const Profile& profile() const { return *profile_; }

 private:
  friend class Analysis;
  std::shared_ptr<const Profile> profile_;
  std::shared_ptr<Cache> cache_;
  /// The prefix of all this profile's cache keys. No two analyzers have the same one.
  std::string key_;
};

struct SampleChoice;
struct Weighed;

/// A view applied to a profile, which is the input of every report.
///
/// Each step's result is cached under the fields that it depends on (see `ViewStep`). A new focus
/// thus reuses the frame tree, and a new granularity reuses the weights too. An analysis serves one
/// request, and must not outlive its `Analyzer`.
class Analysis {
 public:
  /// Runs the steps that are not cached. Throws if a field of the view is invalid, if the memory
  /// limit would be exceeded, or if `stop` is requested.
  Analysis(const Analyzer& analyzer, View view, std::stop_token stop = {},
           const OwnFiles& own_files = {});

  const Profile& profile() const { return analyzer_->profile(); }
  const View& view() const { return view_; }
  const std::stop_token& stop() const { return stop_; }

  std::size_t metric_index() const { return metric_; }
  const Metric& metric() const { return profile().metrics[metric_]; }
  /// The value that counts as 100%. Filters change it only under `View::relative_percentages`.
  std::int64_t total() const;
  /// The share of the profile's weight that the filters keep, from 0 to 1.
  double kept_share() const;
  /// Warnings for the user, such as for a filter that matched nothing.
  const std::vector<std::string>& warnings() const { return warnings_; }

  const FrameTree& tree() const { return weights().tree(); }
  const Symbols& symbols() const { return *tree().symbols; }
  const Weights& weights() const;
  const Rows& rows() const { return *rows_; }
  /// Null unless the view compares files or time ranges. Means per event have no verdicts either.
  const Noise* noise() const;

  /// Read the values of samples through this and not from the profile, since time ranges clip them.
  MetricValues values(std::size_t metric) const { return {profile(), view_, metric}; }
  std::vector<MetricValues> all_values() const;
  /// Whether a sample passes the filters and time ranges.
  bool keeps(std::size_t sample) const;
  /// The node where a sample's stack ends. `keeps(sample)` must be true.
  NodeId node_of(std::size_t sample) const { return tree().slot_node[tree().sample_slot[sample]]; }
  /// Returns the labels of a set that `View::tag_show` and `View::tag_hide` do not remove.
  std::vector<Label> labels(LabelSetId set) const;

  /// Returns an analysis with the same tree and weights, but with rows of another granularity.
  Analysis at(Granularity granularity) const;
  /// Returns an analysis with the same tree and rows, but with the weights of another metric.
  Analysis in_metric(std::size_t metric) const;
  /// Applies another view to the same profile.
  Analysis with(View view) const { return {*analyzer_, std::move(view), stop_, own_files_}; }
  /// It is the same for every view of the profile, and is cached.
  std::shared_ptr<const IdleStacks> idle_stacks() const;

  /// Counts text that a report copies from the profile. A small profile can name one long string
  /// any number of times, so this throws once a reply has more than a share of the memory limit.
  void count_copied_text(std::size_t bytes) const;
  /// Whether over half of that share is used, so that a page should end.
  bool is_page_full() const;
  /// Starts the count again, for a report that is made and printed page by page.
  void start_page() const { copied_text_ = 0; }

  /// Returns a report's cached result, calling `make()` if there is none. The key already covers
  /// the weights and the rows, so `name` must encode everything else that `make` reads. See
  /// `Cache::get` for what `T` needs.
  template <class T, class Make>
  std::shared_ptr<const T> cached(const std::string& name, Make&& make) const {
    return analyzer_->cache_->get<T>(rows_key() + name, stop_, std::forward<Make>(make));
  }
  /// Drops cached results, so that a large one of `bytes` is not in memory together with them.
  void make_room(std::size_t bytes) const { analyzer_->cache_->make_room(bytes); }
  /// A cached value outlives the analysis, so it must hold the weights and rows through these.
  std::shared_ptr<const Weights> shared_weights() const;
  const std::shared_ptr<const Rows>& shared_rows() const { return rows_; }

 private:
  bool has_columns() const;
  void find_rows();
  void warn_of_times();
  Weighed weigh(const std::shared_ptr<const FrameTree>& tree) const;
  std::int64_t total_of(const Weights& weights) const;
  std::string rows_step_key() const;
  std::string rows_key() const;

  const Analyzer* analyzer_;
  View view_;
  std::stop_token stop_;
  OwnFiles own_files_;
  std::size_t metric_ = 0;
  mutable std::size_t copied_text_ = 0;
  std::vector<std::string> warnings_;
  /// Cache keys. Analyses with the same `symbols_key_` number their frames alike.
  std::string symbols_key_;
  std::string weights_key_;
  /// The values of every metric if the view has a time range or a moment, and otherwise empty.
  std::vector<MetricValues> ranged_;
  /// Results that only the constructor reads. The next request for this view will ask for them
  /// again, so they are held to keep the cache from dropping them.
  std::vector<std::shared_ptr<const void>> earlier_steps_;
  std::shared_ptr<const SampleChoice> choice_;
  std::shared_ptr<const Weighed> weighed_;
  std::shared_ptr<const Rows> rows_;
};

}  // namespace emberline
