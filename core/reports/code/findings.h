#pragma once
#include <string>
#include <vector>

#include "core/reports/changes.h"
#include "core/reports/code/spot.h"

namespace emberline {

/// A function that changed, and where to look.
struct Culprit : FunctionChange {
  /// Its line that changed most.
  Spot spot;
};

/// `Changes`, with the lines of today's code.
struct Findings : Summary {
  std::string finding;
  std::vector<Culprit> grew;
  std::vector<Culprit> shrank;
  std::vector<Culprit> unsure;
};

/// Throws as `find_changes` does.
Findings findings(const Analysis& analysis, CurrentCode& code);

/// The change's key must be that of a row of the analysis.
Culprit place_change(const Analysis& analysis, CurrentCode& code, const FunctionChange& change);

}  // namespace emberline
