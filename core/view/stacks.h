#pragma once
#include <memory>
#include <stop_token>
#include <vector>

#include "core/model/profile.h"
#include "core/view/view.h"

namespace emberline {

/// The stacks that filters see: the profile's own, or with `tagRoot` and `tagLeaf` frames added.
struct Stacks {
  std::shared_ptr<const Symbols> symbols;
  std::shared_ptr<const StackTable> table;
  std::shared_ptr<const std::vector<StackId>> of_sample;
  /// 0 when they are the profile's own.
  std::size_t own_bytes = 0;

  std::size_t bytes() const { return own_bytes; }
};

Stacks with_label_frames(const std::shared_ptr<const Profile>& profile, const View& view,
                         const std::stop_token& stop);

}  // namespace emberline
