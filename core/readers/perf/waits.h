#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/warnings.h"
#include "core/readers/common/samples.h"
#include "core/readers/perf/syntax.h"

namespace emberline::perf {

/// The event of `perf record --off-cpu`, whose period is a time of waiting, and its metric.
inline constexpr std::string_view kOffCpuEvent = "offcpu-time";
inline constexpr std::string_view kOffCpuMetric = "off_cpu";

/// Works out the metric `off_cpu`, the time that threads spend off the CPU, and adds each sample
/// with its time.
///
/// A sample of `sched:sched_switch` or `context-switches` has the stack at which a thread leaves
/// the CPU. The wait lasts until the thread is back, which a `PERF_RECORD_SWITCH IN` shows, or a
/// later `sched_switch` that names it as the next thread. Its label `state` says why it left.
class Waits {
 public:
  Waits(ProfileBuilder& out, SampleWriter& samples, Holdings& held)
      : out_(out), samples_(samples), held_(held) {}

  /// Takes the header of every sample and every other record, in the order of the file.
  void read(const Header& header);
  /// Adds the sample of the last header, whose values must have been set.
  void add_sample(StackId stack, LabelSetId labels);
  /// No sample may be added afterwards.
  void finish(Warnings& warnings);

 private:
  struct Wait {
    std::size_t sample = 0;
    std::int64_t start = 0;
    std::int64_t nanos = 0;
    /// Always a constant's text.
    std::string_view state;
  };

  void read_switch(const Header& header, std::int64_t time);
  void come_back(std::int64_t thread, std::int64_t time);
  /// Returns the number under which the kernel knows the thread of a header.
  std::int64_t thread_of(const Header& header) const;
  void add_ended_waits();

  ProfileBuilder& out_;
  SampleWriter& samples_;
  Holdings& held_;
  /// The waits that have not ended, by thread.
  std::map<std::int64_t, Wait> open_;
  std::vector<Wait> ended_;
  /// How many waits were followed by another of their thread, without an end between them.
  std::uint64_t endless_ = 0;
  /// In a container, a header's thread id differs from that in a tracepoint's text.
  std::map<std::int64_t, std::int64_t> kernel_ids_;
  bool has_summed_waits_ = false;
  bool starts_with_wait_ = false;
  std::optional<std::int64_t> first_time_;

  // These describe the last header.
  std::optional<std::int64_t> time_;
  std::optional<std::int64_t> leaving_;
  std::string_view state_;
};

}  // namespace emberline::perf
