#pragma once
#include <string>
#include <vector>

#include "core/model/metrics.h"
#include "core/view/stacks.h"

namespace emberline {

/// The result of the filters that keep or drop whole samples or labels.
struct SampleChoice {
  /// The samples that pass `focus`, `also_focus`, `ignore`, `threads`, `drop_idle` and the label
  /// filters.
  SampleMarks kept;
  /// Whether `tag_show` or `tag_hide` removes the labels with a key, indexed by the key's
  /// `StringId`.
  std::vector<bool> hidden_keys;
  std::vector<std::string> warnings;

  std::size_t bytes() const { return kept.size() + hidden_keys.size() / 8; }
};

/// Patterns are matched against the stacks before any frame filter, so `focus` can match a frame
/// that `hide` removes. Throws if a pattern is invalid.
SampleChoice choose_samples(const Profile& profile, const Stacks& stacks, const View& view,
                            const std::stop_token& stop);

/// Drops the samples for which `dropped` is true.
void drop_samples(const std::vector<bool>& dropped, SampleChoice& choice);

}  // namespace emberline
