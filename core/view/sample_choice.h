#pragma once
#include <string>
#include <vector>

#include "core/view/stacks.h"

namespace emberline {

/// What the filters that look at whole samples and their labels decide.
struct SampleChoice {
  /// By `focus`, `ignore`, `threads`, `tagFocus` and `tagIgnore`.
  std::vector<bool> kept;
  /// By `tagShow` and `tagHide`, for each string that is a label's key.
  std::vector<bool> hidden_keys;
  std::vector<std::string> warnings;

  std::size_t bytes() const { return (kept.size() + hidden_keys.size()) / 8; }
};

SampleChoice choose_samples(const Profile& profile, const Stacks& stacks, const View& view,
                            const std::stop_token& stop);

}  // namespace emberline
