#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/reports/code/findings.h"

// Decides whether a comparison shows a regression.
namespace emberline {

/// A limit on one function's total cost in a run.
struct Budget {
  enum class Kind {
    /// In percent of its cost before. It replaces the threshold for this function.
    growth,
    /// In percent of the whole.
    share,
    /// In `unit`, or in the metric's own if that is empty.
    amount,
  };
  std::string function;
  /// The limit as it was written, such as `+20%`.
  std::string text;
  Kind kind = Kind::amount;
  double limit = 0;
  std::string unit;
};

/// Reads `NAME=+20%`, `NAME=15%` or `NAME=200ms`. Throws for anything else.
Budget parse_budget(const std::string& text);

struct CheckedBudget {
  std::string function;
  std::string limit;
  bool exceeded = false;
  /// Its total cost. It is absent if neither side has a sample in a function of that name.
  std::optional<Culprit> found;
};

struct Checked : Findings {
  /// The whole or a function grew beyond noise and the threshold, or a budget was exceeded.
  bool regressed = false;
  std::vector<CheckedBudget> budgets;
};

/// A function that has a budget for its growth is left out of `grew`. Throws as `find_changes`
/// does, and if a budget's name fits several functions or its unit does not fit the metric.
Checked check_for_regressions(const Analysis& analysis, CurrentCode& code,
                              const std::vector<Budget>& budgets);

}  // namespace emberline
