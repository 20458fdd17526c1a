#pragma once
#include <cstdint>
#include <vector>

#include "core/readers/jfr/stacks.h"

namespace emberline::jfr {

/// Reads the events of threads that wait: for a lock, in a park or a sleep, for a socket or a file.
/// Each kind is a metric, and the label `waits_for` names the lock's class, the peer or the file.
///
/// `off_cpu` is all waiting. If there are wall-clock samples, it is those of threads that could not
/// run. Otherwise it is the sum of the kinds.
class Waits {
 public:
  Waits(ProfileBuilder& out, SampleWriter& samples, Stacks& stacks, Holdings& held)
      : out_(out), samples_(samples), stacks_(stacks), held_(held) {}

  /// Returns false if the event is no wait.
  bool read(const Value& event, const Chunk& chunk);
  /// Notes the state of the wall-clock sample that is added next, and returns `labels` with it.
  LabelSetId note_state(const Value& event, LabelSetId labels);
  /// Adds the samples. They come after those of running code, and so do their metrics.
  void finish(Warnings& warnings);

 private:
  struct Wait {
    std::string_view metric;
    StackId stack{};
    LabelSetId labels{};
    std::int64_t start = 0;
    std::int64_t nanos = 0;
  };

  void point_out_locks(Warnings& warnings) const;

  ProfileBuilder& out_;
  SampleWriter& samples_;
  Stacks& stacks_;
  Holdings& held_;
  std::vector<Wait> waits_;
  /// The indices of the wall-clock samples whose threads could not run.
  std::vector<std::size_t> sleeping_;
};

}  // namespace emberline::jfr
