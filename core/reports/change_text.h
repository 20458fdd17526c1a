#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "core/reports/cost_text.h"
#include "core/view/analysis.h"

// The words for a comparison's changes and verdicts.
namespace emberline {

/// `changed`, `within noise` or `too few samples`.
std::string_view verdict_text(Verdict verdict);

/// A change as a percentage of the cost before it, such as `+31.5%`, or `new` if there was none.
std::string relative_change(std::int64_t change, std::int64_t before);

/// `Within noise: between -20 ms and +35 ms`.
std::string describe_judgement(const CostText& text, const Judgement& judgement);

/// These make `WholeChange::sentence` and `WholeChange::method`. The analysis must have a `Noise`.
std::string describe_whole(const Analysis& analysis, const CostText& text,
                           const WholeChange& whole);
std::string describe_method(const Analysis& analysis);

}  // namespace emberline
