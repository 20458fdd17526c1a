#pragma once
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"
#include "core/view/analysis.h"

namespace emberline {

/// The change in one function's own cost: its self cost, with that of the libraries that it calls
/// and of the callees that only one side has. No sample counts for two functions.
struct FunctionChange : Change {
  FrameKey key = 0;
  std::string name;
  /// The figures also include all other callees, except those that changed themselves.
  bool with_callees = false;
};

struct Changes : Summary {
  /// Names the function that changed most, or says that none did.
  std::string finding;
  /// What the functions' keys refer to. Files tell functions apart, unless the two sides were built
  /// in different folders.
  Granularity granularity = Granularity::filefunctions;
  /// The functions that changed beyond noise, the largest change first.
  std::vector<FunctionChange> grew;
  std::vector<FunctionChange> shrank;
  /// The five largest differences that noise may explain.
  std::vector<FunctionChange> unsure;
};

/// Finds the functions that are to blame for a comparison's changes, among those with at least 1%
/// of its cost. It is the innermost function that changed, and not each of its callers. A function
/// in `own_files` answers for the libraries that it calls. Cost that only moved, because a function
/// was renamed, inlined or split, is no change. Throws unless the analysis has a `Noise`.
Changes find_changes(const Analysis& analysis, const OwnFiles& own_files);

}  // namespace emberline
