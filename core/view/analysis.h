#pragma once
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/cache.h"
#include "core/model/profile.h"
#include "core/view/frame_tree.h"
#include "core/view/identity.h"
#include "core/view/metric_values.h"
#include "core/view/view.h"
#include "core/view/weights.h"

namespace emberline {

/// The recorded paths that name the user's own files, for `View::only_my_code`.
using OwnFiles = std::vector<StringId>;

/// A profile and its share of a cache. Safe on any thread.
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
  std::string key_;
};

struct SampleChoice;
struct Weighed;

/// A view applied to a profile: what every report reads. Each step is cached under the fields that
/// it depends on, so a new focus reuses the tree, and a new granularity the weights too.
/// It serves one request, and must not outlive its `Analyzer`.
class Analysis {
 public:
  /// A bad field of the view is an error that names it.
  Analysis(const Analyzer& analyzer, View view, std::stop_token stop = {},
           const OwnFiles& own_files = {});

  const Profile& profile() const { return analyzer_->profile(); }
  const View& view() const { return view_; }
  const std::stop_token& stop() const { return stop_; }

  std::size_t metric_index() const { return metric_; }
  const Metric& metric() const { return profile().metrics[metric_]; }
  /// The base of percentages.
  std::int64_t total() const;
  /// The share of the profile's weight that the filters keep.
  double kept_share() const;
  /// Filters that matched nothing, and the like.
  const std::vector<std::string>& warnings() const { return warnings_; }

  const FrameTree& tree() const { return weights().tree(); }
  const Symbols& symbols() const { return *tree().symbols; }
  const Weights& weights() const;
  const Rows& rows() const { return *rows_; }

  /// Read samples' values through this, since time ranges change them.
  MetricValues values(std::size_t metric) const { return {profile(), view_, metric}; }
  std::vector<MetricValues> all_values() const;
  /// Whether a sample passes the filters; it then ends at `node_of(sample)`.
  bool keeps(std::size_t sample) const;
  NodeId node_of(std::size_t sample) const { return tree().slot_node[tree().sample_slot[sample]]; }
  /// The labels that `tagShow` and `tagHide` leave.
  std::vector<Label> labels(LabelSetId set) const;

  /// The same samples and frames, told apart at another granularity.
  Analysis at(Granularity granularity) const;

  /// Keeps a report's work for later requests. `name` must hold whatever `make` reads beyond the
  /// weights and the rows.
  template <class T, class Make>
  std::shared_ptr<const T> cached(const std::string& name, Make&& make) const {
    return analyzer_->cache_->get<T>(rows_key() + name, stop_, std::forward<Make>(make));
  }
  /// For what is cached and must keep these alive.
  std::shared_ptr<const Weights> shared_weights() const;
  const std::shared_ptr<const Rows>& shared_rows() const { return rows_; }

 private:
  bool has_columns() const;
  void identify();
  Weighed weigh(const std::shared_ptr<const FrameTree>& tree) const;
  std::int64_t total_of(const Weights& weights) const;
  std::string rows_step_key() const;
  std::string rows_key() const;

  const Analyzer* analyzer_;
  View view_;
  std::stop_token stop_;
  std::size_t metric_ = 0;
  std::vector<std::string> warnings_;
  std::string symbols_key_;
  std::string weights_key_;
  /// Of every metric, if the view has a time range.
  std::vector<MetricValues> ranged_;
  std::shared_ptr<const SampleChoice> choice_;
  std::shared_ptr<const Weighed> weighed_;
  std::shared_ptr<const Rows> rows_;
};

}  // namespace emberline
