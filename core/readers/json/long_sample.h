#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/base/warnings.h"

namespace emberline {

/// Notices when one sample holds most of a profile's time. In formats where a sample lasts until
/// the next, any pause in sampling is charged to the sample before it. That is most often the last
/// one, which lasts until the recording is stopped.
class LongSample {
 public:
  /// Counts `samples` samples that together last `nanos`.
  void count(std::int64_t samples, std::int64_t nanos) {
    samples_ += static_cast<double>(samples);
    nanos_ += static_cast<double>(nanos);
  }
  /// Offers one of the counted samples as the longest. `function` is its innermost function.
  void offer(std::int64_t nanos, std::string_view function, bool is_last) {
    if (nanos <= longest_) return;
    longest_ = nanos;
    function_ = quoted_excerpt(function);
    is_last_ = is_last;
  }

  void warn(Warnings& warnings) const {
    // Among a handful of samples, one may hold half of the time without being unusual.
    constexpr double kUnusualRatio = 20;
    const auto longest = static_cast<double>(longest_);
    const double others = nanos_ - longest;
    if (others <= 0 || longest <= others || longest * (samples_ - 1) < kUnusualRatio * others)
      return;
    warnings.note(fmt::format(
        "{:.0f}% of time is in {} sample, in {}, because {}; what ran in that time is not known, "
        "so use the metric samples",
        100 * longest / nanos_, is_last_ ? "the last" : "one", function_,
        is_last_ ? "the recording went on long after it" : "sampling paused after it"));
  }

 private:
  double samples_ = 0;
  double nanos_ = 0;
  std::int64_t longest_ = 0;
  std::string function_;
  bool is_last_ = false;
};

}  // namespace emberline
