#include "core/reports/code/findings.h"

namespace emberline {

Culprit place_change(const Analysis& analysis, CurrentCode& code, const FunctionChange& change) {
  return {change,
          spot_of(analysis, code, Selection{.pivot = change.key}, change.change < 0 ? -1 : 1)};
}

Findings findings(const Analysis& analysis, CurrentCode& code) {
  const Changes changes = find_changes(analysis, code.recorded().own_files(analysis.stop()));
  const Analysis by_function = analysis.at(changes.granularity);
  const auto placed = [&](const std::vector<FunctionChange>& list) {
    std::vector<Culprit> culprits;
    culprits.reserve(list.size());
    for (const FunctionChange& change : list)
      culprits.push_back(place_change(by_function, code, change));
    return culprits;
  };
  return {changes, changes.finding, placed(changes.grew), placed(changes.shrank),
          placed(changes.unsure)};
}

}  // namespace emberline
