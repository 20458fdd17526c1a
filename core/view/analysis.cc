#include "core/view/analysis.h"

#include <atomic>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/model/metrics.h"
#include "core/view/frame_filters.h"
#include "core/view/sample_choice.h"
#include "core/view/transforms.h"

namespace emberline {

/// The weights of one metric under one view, and the totals that go with them.
struct Weighed {
  Weights weights;
  std::int64_t total = 0;
  double kept_share = 1;

  std::size_t bytes() const { return weights.bytes(); }
};

namespace {

/// Spells values so that different ones never give the same text.
template <class T>
void append_key(std::string& key, const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    const std::string_view text = value;
    key += fmt::format("{}:{}", text.size(), text);
  } else if constexpr (std::is_enum_v<T>) {
    key += fmt::format("{},", row(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    key += fmt::format("{},", value);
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

void check(const View& view) {
  if (view.divide_by == 0) throw bad_field("view.divideBy", "it cannot be 0");
  if (!(view.fold_percent >= 0 && view.fold_percent <= 100)) {
    throw bad_field("view.foldPercent", "it must be from 0 to 100");
  }
}

FrameTree shape_tree(const Stacks& stacks, const View& view, const OwnFiles& own_files,
                     const std::stop_token& stop) {
  Draft draft = filter_frames(stacks, view);
  throw_if_stopped(stop);
  if (!view.collapse.empty()) collapse_callees(draft, view.collapse);
  if (view.only_my_code) keep_own_code(draft, own_files);
  if (!view.groups.empty() || view.group_by != GroupBy::none) group_frames(draft, view);
  if (view.collapse_recursion != Recursion::none)
    collapse_recursion(draft, view.collapse_recursion);
  throw_if_stopped(stop);
  return finish(std::move(draft));
}

Weighed weigh(const Profile& profile, const std::shared_ptr<const FrameTree>& tree,
              const SampleChoice& choice, std::size_t metric, const View& view) {
  const SampleTable& samples = profile.samples;
  Weighed weighed{Weights(tree, samples, metric, view.mean, choice.kept)};

  TotalOptions options{.mean = view.mean};
  std::vector<bool> kept;
  if (view.relative_percentages) {
    kept = choice.kept;
    for (std::size_t s = 0; s < kept.size(); ++s) {
      if (tree->sample_slot[s] == FrameTree::kDropped) kept[s] = false;
    }
    options.kept = &kept;
    const auto base_key = profile.symbols.strings.find(kBaseLabel);
    options.sees_base_label = !base_key || !choice.hidden_keys[row(*base_key)];
  }
  weighed.total = metric_total(profile, metric, options);

  std::int64_t whole = 0;
  for (std::size_t s = 0; s < samples.size(); ++s) whole += weight_of(samples, metric, s).width();
  if (whole > 0) {
    weighed.kept_share = static_cast<double>(weighed.weights.total(NodeId::root).width()) /
                         static_cast<double>(whole);
  }
  return weighed;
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
    : analyzer_(&analyzer), view_(std::move(view)), stop_(std::move(stop)) {
  const View& v = view_;
  check(v);
  metric_ = find_metric(profile(), v.metric);
  Cache& cache = *analyzer.cache_;

  const bool label_frames = !v.tag_root.empty() || !v.tag_leaf.empty();
  const std::string stacks_key =
      analyzer.key_ + key_of(v.tag_root, v.tag_leaf, label_frames ? v.unit : "");
  const auto stacks = cache.get<Stacks>(
      stacks_key + "stacks", stop_, [&] { return with_label_frames(analyzer.profile_, v, stop_); });

  const std::string choice_key =
      key_of("choice", v.focus, v.ignore, v.tag_focus, v.tag_ignore, v.tag_show, v.tag_hide);
  choice_ = cache.get<SampleChoice>(stacks_key + choice_key, stop_,
                                    [&] { return choose_samples(profile(), *stacks, v); });

  // Only these steps add frames.
  symbols_key_ = stacks_key + key_of(v.only_my_code, v.groups, v.group_by);
  const std::string tree_key =
      symbols_key_ + key_of("tree", v.native_frames, v.hide, v.show, v.show_from, v.prune_from,
                            v.no_inlines, v.collapse, v.only_my_code ? own_files : OwnFiles{},
                            v.keep_entry, v.collapse_recursion);
  const auto shaped = cache.get<FrameTree>(
      tree_key, stop_, [&] { return shape_tree(*stacks, v, own_files, stop_); });

  weights_key_ = tree_key + choice_key + key_of(metric_, v.mean, v.relative_percentages);
  weighed_ = cache.get<Weighed>(weights_key_, stop_,
                                [&] { return weigh(profile(), shaped, *choice_, metric_, v); });
  identify();

  if (v.fold_percent > 0) {
    const std::string fold_key = rows_key() + key_of("fold", v.fold_percent);
    const auto folded = cache.get<FrameTree>(
        fold_key, stop_, [&] { return fold_small_leaves(weights(), rows(), v.fold_percent); });
    weights_key_ = fold_key + "weights";
    weighed_ = cache.get<Weighed>(weights_key_, stop_,
                                  [&] { return weigh(profile(), folded, *choice_, metric_, v); });
  }
  warnings_ = choice_->warnings;
  warnings_.insert(warnings_.end(), shaped->warnings.begin(), shaped->warnings.end());
}

bool Analysis::has_columns() const {
  return view_.show_columns || (view_.granularity == Granularity::addresses && !view_.no_inlines);
}

void Analysis::identify() {
  const std::string key = symbols_key_ + key_of("rows", view_.granularity, has_columns());
  rows_ = analyzer_->cache_->get<Rows>(
      key, stop_, [&] { return Rows(tree().symbols, view_.granularity, has_columns()); });
}

std::string Analysis::rows_key() const {
  return weights_key_ + key_of(view_.granularity, has_columns());
}

Analysis Analysis::at(Granularity granularity) const {
  Analysis other = *this;
  other.view_.granularity = granularity;
  other.identify();
  return other;
}

std::int64_t Analysis::total() const { return weighed_->total; }
double Analysis::kept_share() const { return weighed_->kept_share; }
const Weights& Analysis::weights() const { return weighed_->weights; }

std::shared_ptr<const Weights> Analysis::shared_weights() const {
  return {weighed_, &weighed_->weights};
}

bool Analysis::keeps(std::size_t sample) const {
  return choice_->kept[sample] && tree().sample_slot[sample] != FrameTree::kDropped;
}

std::vector<Label> Analysis::labels(LabelSetId set) const {
  std::vector<Label> visible;
  for (const Label& label : profile().label_sets[set]) {
    if (!choice_->hidden_keys[row(label.key)]) visible.push_back(label);
  }
  return visible;
}

}  // namespace emberline
