#pragma once
#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/samples.h"

namespace emberline {

/// Gives each distinct key a number, from 0 up.
template <class Key>
class Numbering {
 public:
  explicit Numbering(Holdings& held) : held_(held) {}

  std::uint32_t operator()(const Key& key) {
    const auto [entry, is_new] = numbers_.try_emplace(key, keys_.size());
    if (is_new) {
      held_.add(3 * sizeof(Key) + 8);
      keys_.push_back(key);
    }
    return entry->second;
  }
  const std::vector<Key>& keys() const { return keys_; }

 private:
  Holdings& held_;
  boost::unordered_flat_map<Key, std::uint32_t> numbers_;
  std::vector<Key> keys_;
};

/// Holds the stacks of a format that names its frames only after the samples. The reader knows a
/// frame by a `Key`, such as its address, and adds its samples with the provisional ids that this
/// class returns. `resolve` then makes them real.
template <class Key>
class LateStacks {
 public:
  explicit LateStacks(Holdings& held) : held_(held), frames_(held) {}

  StackId push(StackId caller, const Key& frame) {
    return held_.push(stacks_, caller, frames_(frame));
  }
  /// Every frame that was pushed, once.
  const std::vector<Key>& frames() const { return frames_.keys(); }

  /// Replaces the stack of every sample of `out`. `location_of` is called once for each frame, and
  /// may return `LocationId::none` to leave it out.
  template <std::invocable<Key> LocationOf>
  void resolve(ProfileBuilder& out, LocationOf location_of) {
    std::vector<LocationId> locations;
    locations.reserve(frames().size());
    for (const Key& frame : frames()) {
      locations.push_back(location_of(frame));
      held_.add(sizeof(Location) + sizeof(Frame));
    }
    resolve(out, locations);
  }
  /// The same, with one location for each of `frames()`.
  void resolve(ProfileBuilder& out, const std::vector<LocationId>& locations) {
    Column<StackId, StackId> real(stacks_.all().size());
    for (const StackId stack : ids(real, 1)) {
      const StackId caller = real[stacks_.caller(stack)];
      const LocationId top = locations[index_of(stacks_.location(stack))];
      real[stack] = top == LocationId::none ? caller : out.stacks().push(caller, top);
    }
    for (StackId& stack : out.samples().stack) stack = real[stack];
  }

 private:
  Holdings& held_;
  Numbering<Key> frames_;
  StackBuilder stacks_;
};

/// Does for sets of labels what `LateStacks` does for stacks. The key is usually a thread's id.
template <class Key>
class LateLabels {
 public:
  explicit LateLabels(Holdings& held) : sets_(held) {}

  LabelSetId operator()(const Key& key) { return static_cast<LabelSetId>(sets_(key)); }

  template <class LabelsOf>
  void resolve(ProfileBuilder& out, LabelsOf labels_of) {
    std::vector<LabelSetId> real;
    real.reserve(sets_.keys().size());
    for (const Key& key : sets_.keys()) real.push_back(labels_of(key));
    for (LabelSetId& labels : out.samples().labels) labels = real[index_of(labels)];
  }

 private:
  Numbering<Key> sets_;
};

}  // namespace emberline
