#include "core/reports/summary.h"

#include "core/reports/change_text.h"
#include "core/view/analysis.h"

namespace emberline {

Summary summarize(const Analysis& analysis) {
  const Metric& metric = analysis.metric();
  Summary summary{.metric = metric.name,
                  .unit = metric.unit,
                  .scale = metric.scale,
                  .total = analysis.total(),
                  .kept = analysis.kept_share(),
                  .comparison = analysis.weights().has_before(),
                  .warnings = analysis.warnings()};
  const Noise* const noise = analysis.noise();
  if (noise == nullptr) return summary;
  const Weight all = analysis.weights().total(NodeId::root);
  std::vector<std::int64_t> by_repeat;
  for (const Weights& repeat : analysis.weights().repeats())
    by_repeat.push_back(repeat.total(NodeId::root).width());
  WholeChange whole{noise->judge(all, by_repeat, analysis.view().threshold), noise->runs_before(),
                    noise->runs_after(), noise->has_counts()};
  whole.sentence = describe_whole(analysis, CostText(summary, analysis.view()), whole);
  whole.method = describe_method(analysis);
  summary.whole = std::move(whole);
  return summary;
}

}  // namespace emberline
