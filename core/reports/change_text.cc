#include "core/reports/change_text.h"

#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/metric_names.h"

namespace emberline {
namespace {

std::string capitalized(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string runs_text(const WholeChange& whole) {
  if (whole.runs_before != whole.runs_after)
    return fmt::format("runs: {} before, {} after", whole.runs_before, whole.runs_after);
  return whole.runs_after == 1 ? "one run a side" : fmt::format("{} runs a side", whole.runs_after);
}

}  // namespace

std::string_view verdict_text(Verdict verdict) {
  if (verdict == Verdict::changed) return "changed";
  return verdict == Verdict::noise ? "within noise" : "too few samples";
}

std::string relative_change(std::int64_t change, std::int64_t before) {
  if (before == 0 && change != 0) return "new";
  return CostText({.total = before, .comparison = true}, {}).percent(change);
}

std::string describe_judgement(const CostText& text, const Judgement& judgement) {
  std::string verdict = capitalized(std::string(verdict_text(judgement.verdict)));
  if (judgement.low == judgement.high) return verdict;
  return fmt::format("{}: between {} and {}", verdict, text.value(judgement.low),
                     text.value(judgement.high));
}

std::string describe_whole(const Analysis& analysis, const CostText& text,
                           const WholeChange& whole) {
  const Profile& profile = analysis.profile();
  const View& view = analysis.view();
  const bool is_filtered = !view.base_range && analysis.kept_share() < 1;
  const std::string subject =
      capitalized(printable(meaning_of(analysis.metric(), profile.metadata.format).title)) +
      (is_filtered ? " in what the filters keep" : "");
  if (profile.compared.is_normalized && !is_filtered) {
    return fmt::format("{} was scaled to the baseline's {}, so only shares are compared.", subject,
                       text.amount(whole.before));
  }
  const bool has_changed = whole.verdict == Verdict::changed;
  const std::string figures = fmt::format("{} {} from {} to {} ({})", subject,
                                          !has_changed       ? "went"
                                          : whole.change > 0 ? "rose"
                                                             : "fell",
                                          text.amount(whole.before), text.amount(whole.after),
                                          relative_change(whole.change, whole.before));
  if (!whole.has_counts && profile.compared.repeats.empty()) {
    return fmt::format("{}, which is {} the threshold; without sample counts, noise is not known.",
                       figures, has_changed ? "beyond" : "within");
  }
  const auto end = [&](std::int64_t change) {
    return whole.before == 0 ? text.value(change) : relative_change(change, whole.before);
  };
  const bool is_only_small = whole.low > 0 || whole.high < 0;
  return fmt::format(
      "{}, {}{}{}.", figures,
      has_changed                         ? "which is beyond noise"
      : whole.verdict == Verdict::too_few ? "with too few samples to tell"
      : is_only_small                     ? "which does not surely pass the threshold"
                                          : "which is within noise",
      whole.low == whole.high ? "" : ": between " + end(whole.low) + " and " + end(whole.high),
      view.base_range ? "" : " (" + runs_text(whole) + ")");
}

std::string describe_method(const Analysis& analysis) {
  const Noise& noise = *analysis.noise();
  const double threshold = analysis.view().threshold;
  const double speed = std::round(100 * noise.speed_allowance());
  if (!analysis.profile().compared.repeats.empty()) {
    return fmt::format(
        "Figures are means of the runs. A change counts if it is over {}% after allowing for {}the "
        "spread between runs.",
        threshold, noise.has_counts() ? "sampling noise and " : "");
  }
  if (noise.has_counts()) {
    return fmt::format(
        "A change counts if it is over {}% after allowing for sampling noise, and for up to {}% in "
        "the machine's speed. Several runs a side would measure that, and show smaller changes.",
        threshold, speed);
  }
  return fmt::format(
      "This metric has no sample counts, so only a threshold judges it: a change counts if it is "
      "over {}%{}. Several runs a side would measure its noise.",
      threshold,
      speed == 0 ? "" : fmt::format(" after allowing for up to {}% in the machine's speed", speed));
}

}  // namespace emberline
