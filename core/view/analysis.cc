#include "core/view/analysis.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/model/metrics.h"
#include "core/model/times.h"
#include "core/view/frame_filters.h"
#include "core/view/recursion.h"
#include "core/view/row_steps.h"
#include "core/view/sample_choice.h"
#include "core/view/transforms.h"

namespace emberline {

/// The weights of one metric under one view, and the totals that go with them.
struct Weighed {
  Weights weights;
  std::int64_t total = 0;
  double kept_share = 1;
  std::shared_ptr<const Noise> noise;

  std::size_t bytes() const { return weights.bytes(); }
};

namespace {

/// Encodes a value for a cache key. Strings carry their length, so different values never give the
/// same text.
template <class T>
void append_key(std::string& key, const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    const std::string_view text = value;
    key += fmt::format("{}:{}", text.size(), text);
  } else if constexpr (std::is_enum_v<T>) {
    key += fmt::format("{},", index_of(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    key += fmt::format("{},", value);
  } else if constexpr (std::is_same_v<T, std::optional<TimeRange>>) {
    key += value ? fmt::format("{}:{};", value->start, value->end) : ";";
  } else if constexpr (std::is_same_v<T, std::optional<std::int64_t>>) {
    key += value ? fmt::format("{};", *value) : ";";
  } else if constexpr (std::is_same_v<T, RowFilter>) {
    append_key(key, row_filter_text(value));
  } else {
    for (const auto& item : value) append_key(key, item);
    key += ';';
  }
}

template <class... Values>
std::string key_of(const Values&... values) {
  std::string key;
  (append_key(key, values), ...);
  return key;
}

/// The values of the fields that belong to `step`, as part of a cache key.
std::string key_of_step(ViewStep step, const View& view) {
  std::string key = key_of("step", step);
  for_each_view_field([&](std::string_view /*name*/, auto member, const FieldInfo& info) {
    if (info.step == step) append_key(key, view.*member);
  });
  return key;
}

void check(const View& view) {
  if (view.divide_by == 0) throw bad_field("view.divideBy", "values cannot be divided by 0");
  if (view.fold_percent < 0 || view.fold_percent > 100) {
    throw bad_field("view.foldPercent",
                    "the share under which leaves are folded must be from 0 to 100 percent");
  }
  if (view.threshold < 0) throw bad_field("view.threshold", "the threshold cannot be negative");
  check_row_filters(view.row_filters);
}

/// What `View::only_my_code` needs to know.
struct OwnCode {
  OwnFiles files;
  std::vector<bool> idle_samples;
};

/// Applies the frame filters and then the transforms, in the order that docs/filters.md gives.
Draft shape_draft(const Stacks& stacks, const View& view, const std::vector<RowFilter>& early,
                  const OwnCode& own_code, std::uint64_t memory_limit,
                  const std::stop_token& stop) {
  Draft draft = filter_frames(stacks, view, memory_limit);
  for (const RowFilter& filter : early) {
    throw_if_stopped(stop);
    apply_early(draft, filter, stacks);
  }
  throw_if_stopped(stop);
  if (!view.collapse.empty()) collapse_callees(draft, view.collapse);
  if (view.only_my_code) keep_own_code(draft, own_code.files, own_code.idle_samples);
  if (!view.groups.empty() || view.group_by != GroupBy::none) group_frames(draft, view);
  if (view.collapse_recursion != Recursion::none)
    collapse_recursion(draft, view.collapse_recursion);
  throw_if_stopped(stop);
  return draft;
}

/// Like `shape_draft`, with the row filters (see row_steps.h).
FrameTree shape_tree(const Stacks& stacks, const View& view, const OwnCode& own_code,
                     std::uint64_t memory_limit, const std::stop_token& stop) {
  Draft draft = shape_draft(stacks, view, {}, own_code, memory_limit, stop);
  const RowSteps steps = plan_row_steps(draft, view.row_filters, stop);
  if (!steps.early.empty()) {
    // The first draft is freed before the second is made.
    draft = {};
    draft = shape_draft(stacks, view, steps.early, own_code, memory_limit, stop);
  }
  for (const RowFilter& filter : steps.late) {
    throw_if_stopped(stop);
    apply_late(draft, filter, FrameId{ids(stacks.symbols->frames).last});
    // Hiding `g` in `f;g;f` makes `f` call itself.
    if (filter.action == RowAction::hide && view.collapse_recursion == Recursion::direct) {
      collapse_recursion(draft, Recursion::direct);
    }
  }
  draft.warnings.insert(draft.warnings.end(), steps.warnings.begin(), steps.warnings.end());
  FrameTree tree = finish(std::move(draft));
  if (tree.symbols != stacks.symbols) tree.copied_bytes = tree.symbols->bytes();
  return tree;
}

/// A metric's sums before any filter: the value that counts as 100%, and the width of all samples.
struct UnfilteredSums {
  std::int64_t total = 0;
  std::int64_t width = 0;

  static std::size_t bytes() { return sizeof(UnfilteredSums); }
};

/// A moment is no filter here: what was held then is the whole.
UnfilteredSums unfiltered_sums(const Profile& profile, std::size_t metric, const View& view) {
  UnfilteredSums whole{metric_total(profile, metric, {.mean = view.mean})};
  const MetricValues values(profile, {.held_at = view.held_at}, metric);
  for (std::size_t s = 0; s < profile.samples.size(); ++s) whole.width += values.weight(s).width();
  if (!view.held_at) return whole;
  const MetricValues counts(profile, {.held_at = view.held_at}, 0);
  std::int64_t count = 0;
  for (std::size_t s = 0; view.mean && s < profile.samples.size(); ++s) count += counts.value(s);
  whole.total = count == 0 ? whole.width : whole.width / count;
  return whole;
}

}  // namespace

Analyzer::Analyzer(std::shared_ptr<const Profile> profile, std::shared_ptr<Cache> cache)
    : profile_(std::move(profile)), cache_(std::move(cache)) {
  static std::atomic<std::uint64_t> serial = 0;
  key_ = key_of(serial.fetch_add(1));
}

Analyzer::~Analyzer() { cache_->forget(key_); }

Analysis::Analysis(const Analyzer& analyzer, View view, std::stop_token stop,
                   const OwnFiles& own_files)
    : analyzer_(&analyzer), view_(std::move(view)), stop_(std::move(stop)), own_files_(own_files) {
  const View& v = view_;
  check(v);
  if (v.held_at && v.metric.empty()) view_.metric = profile().metadata.held_metric;
  metric_ = find_metric(profile(), v.metric);
  if (v.time_range || v.base_range || v.held_at) ranged_ = all_values();
  Cache& cache = *analyzer.cache_;

  // Views that differ in no way that matters must have the same keys.
  View keyed = v;
  keyed.metric = std::to_string(metric_);
  if (v.tag_root.empty() && v.tag_leaf.empty()) keyed.unit.clear();

  const std::string stacks_key = analyzer.key_ + key_of_step(ViewStep::label_frames, keyed);
  const auto stacks = cache.get<Stacks>(
      stacks_key + "stacks", stop_, [&] { return with_label_frames(analyzer.profile_, v, stop_); });
  earlier_steps_.push_back(stacks);

  symbols_key_ = stacks_key + key_of_step(ViewStep::new_frames, keyed);
  const std::string tree_key = symbols_key_ + key_of_step(ViewStep::tree, keyed) +
                               key_of(v.only_my_code ? own_files : OwnFiles{});
  const auto shaped = cache.get<FrameTree>(tree_key, stop_, [&] {
    // This estimates the tree's size. It has three columns of the stack table's length, and further
    // nodes for inlined frames.
    cache.make_room(4 * bytes_of(stacks->table->caller));
    OwnCode own_code{own_files};
    if (v.only_my_code && may_have_idle_time(profile()))
      own_code.idle_samples = idle_stacks()->of_samples(profile().samples);
    return shape_tree(*stacks, v, own_code, profile().memory_limit, stop_);
  });

  // Samples are chosen after the tree is fetched. The tree is then held, so caching the choice
  // cannot evict it.
  const std::string choice_key = key_of_step(ViewStep::samples, keyed);
  choice_ = cache.get<SampleChoice>(stacks_key + choice_key, stop_, [&] {
    SampleChoice choice = choose_samples(profile(), *stacks, v, stop_);
    if (v.drop_idle) drop_samples(idle_stacks()->of_samples(profile().samples), choice);
    return choice;
  });

  weights_key_ = tree_key + choice_key + key_of_step(ViewStep::weights, keyed);
  weighed_ = cache.get<Weighed>(weights_key_, stop_, [&] { return weigh(shaped); });
  find_rows();

  if (v.fold_percent > 0) {
    // Folding needs the rows' costs, so it builds a second tree from the first and weighs that.
    earlier_steps_.push_back(weighed_);
    const std::string fold_key = rows_key() + key_of_step(ViewStep::fold, keyed);
    const auto folded = cache.get<FrameTree>(
        fold_key, stop_, [&] { return fold_small_leaves(weights(), rows(), v.fold_percent); });
    weights_key_ = fold_key + "weights";
    weighed_ = cache.get<Weighed>(weights_key_, stop_, [&] { return weigh(folded); });
  }
  warnings_ = choice_->warnings;
  warnings_.insert(warnings_.end(), shaped->warnings.begin(), shaped->warnings.end());
  warn_of_times();
}

/// Says where a range or a moment does not mean what it seems to.
void Analysis::warn_of_times() {
  if (view_.time_range && has_only_order(profile().metadata)) {
    warnings_.emplace_back(
        "this profiler wrote only the order of each thread's samples, so the range counts from "
        "that thread's first sample and skips the time in which it had none");
  }
  if (view_.time_range && metric().name == "peak_space") {
    warnings_.emplace_back(
        "peak_space has only what was allocated in the range and still held at the peak; "
        "alloc_space has all of it, and leaked_space what was never freed");
  }
  if (view_.held_at && *view_.held_at > end_time(profile()))
    warnings_.emplace_back(
        "the moment is after the end of the recording, so this is what was held at its end");
}

Weighed Analysis::weigh(const std::shared_ptr<const FrameTree>& tree) const {
  const MetricValues counts = values(0);
  const MetricValues costs = values(metric_);
  std::optional<Weights> weights;
  std::shared_ptr<const UnfilteredSums> whole;
  in_parallel(
      profile().samples.size(),
      [&] {
        weights.emplace(tree, choice_->kept, costs, view_.mean ? &counts : nullptr,
                        profile().compared.repeats);
      },
      [&] {
        whole = analyzer_->cache_->get<UnfilteredSums>(
            analyzer_->key_ + key_of("whole", metric_, view_.mean, view_.held_at), stop_,
            [&] { return unfiltered_sums(profile(), metric_, view_); });
      });
  Weighed weighed{std::move(weights).value()};
  if (costs.is_comparison() && !view_.mean) {
    weighed.noise =
        analyzer_->cache_->get<Noise>(analyzer_->key_ + key_of("noise", metric_, view_.time_range,
                                                               view_.base_range, view_.held_at),
                                      stop_, [&] { return Noise(profile(), metric_, costs); });
  }
  const bool has_own_total = view_.relative_percentages || view_.base_range;
  weighed.total = has_own_total ? total_of(weighed.weights) : whole->total;
  if (whole->width > 0) {
    // The share is capped because two time ranges may overlap, and then count some samples twice.
    weighed.kept_share =
        std::min(1.0, static_cast<double>(weighed.weights.total(NodeId::root).width()) /
                          static_cast<double>(whole->width));
  }
  return weighed;
}

/// Returns the value that counts as 100% for a view with relative percentages or a baseline range.
std::int64_t Analysis::total_of(const Weights& weights) const {
  const Weight root = weights.total(NodeId::root);
  if (view_.base_range) {
    // As in a comparison of two files, percentages are of the baseline's total.
    std::int64_t before = view_.relative_percentages ? root.before : 0;
    for (std::size_t s = 0; !view_.relative_percentages && s < choice_->kept.size(); ++s) {
      before += std::abs(ranged_[metric_].sides(s).before);
    }
    return before > 0 ? before : root.width();
  }
  if (view_.time_range || view_.held_at)
    return root.count == 0 ? root.width() : root.width() / root.count;

  SampleMarks kept = choice_->kept;
  for (std::size_t s = 0; s < kept.size(); ++s) {
    if (weights.tree().sample_slot[s] == FrameTree::kDropped) kept[s] = 0;
  }
  // As in pprof, hiding the baseline's label makes percentages refer to all samples.
  const auto base_key = profile().symbols.strings.find(kBaseLabel);
  return metric_total(profile(), metric_,
                      {view_.mean, &kept, !base_key || !choice_->hidden_keys[index_of(*base_key)]});
}

bool Analysis::has_columns() const {
  return view_.show_columns || (view_.granularity == Granularity::addresses && !view_.no_inlines);
}

std::string Analysis::rows_step_key() const {
  return key_of_step(ViewStep::rows, view_) + key_of(has_columns());
}

void Analysis::find_rows() {
  const std::string key = symbols_key_ + rows_step_key();
  rows_ = analyzer_->cache_->get<Rows>(
      key, stop_, [&] { return Rows(tree().symbols, view_.granularity, has_columns()); });
}

std::string Analysis::rows_key() const { return weights_key_ + rows_step_key(); }

Analysis Analysis::at(Granularity granularity) const {
  Analysis other = *this;
  other.view_.granularity = granularity;
  other.find_rows();
  return other;
}

Analysis Analysis::in_metric(std::size_t metric) const {
  Analysis other = *this;
  if (metric == metric_) return other;
  other.metric_ = metric;
  other.view_.metric = profile().metrics[metric].name;
  other.weights_key_ += key_of("in metric", metric);
  other.weighed_ = analyzer_->cache_->get<Weighed>(
      other.weights_key_, stop_, [&] { return other.weigh(weights().shared_tree()); });
  return other;
}

std::shared_ptr<const IdleStacks> Analysis::idle_stacks() const {
  return analyzer_->cache_->get<IdleStacks>(analyzer_->key_ + "idle", stop_,
                                            [&] { return IdleStacks(profile()); });
}

void Analysis::count_copied_text(std::size_t bytes) const {
  copied_text_ += bytes;
  if (copied_text_ <= most_copied_text(profile().memory_limit)) return;
  throw Error(ErrorKind::over_limit,
              "the names in this report need too much memory; ask for fewer rows, hide frames, or "
              "raise the memory limit");
}

bool Analysis::is_page_full() const {
  return copied_text_ > most_copied_text(profile().memory_limit) / 2;
}

std::int64_t Analysis::total() const { return weighed_->total; }
double Analysis::kept_share() const { return weighed_->kept_share; }
const Noise* Analysis::noise() const { return weighed_->noise.get(); }
const Weights& Analysis::weights() const { return weighed_->weights; }

std::shared_ptr<const Weights> Analysis::shared_weights() const {
  return {weighed_, &weighed_->weights};
}

std::vector<MetricValues> Analysis::all_values() const {
  std::vector<MetricValues> all;
  all.reserve(profile().metrics.size());
  while (all.size() < profile().metrics.size()) all.push_back(values(all.size()));
  return all;
}

bool Analysis::keeps(std::size_t sample) const {
  const auto in_range = [&](const MetricValues& values) {
    return values.weight(sample).width() > 0;
  };
  return choice_->kept[sample] != 0 && tree().sample_slot[sample] != FrameTree::kDropped &&
         (ranged_.empty() || std::ranges::any_of(ranged_, in_range));
}

std::vector<Label> Analysis::labels(LabelSetId set) const {
  std::vector<Label> visible;
  for (const Label& label : profile().label_sets[set]) {
    if (!choice_->hidden_keys[index_of(label.key)]) visible.push_back(label);
  }
  return visible;
}

}  // namespace emberline
