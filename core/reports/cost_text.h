#pragma once
#include <cstdint>
#include <string>

#include "core/reports/row.h"
#include "core/reports/summary.h"

namespace emberline {

struct View;

/// The size of `cost` in percent of `total`, or 0 if the total is.
double percent_of(std::int64_t cost, std::int64_t total);

/// Prints the costs of one view, with three significant digits, and with a sign in a comparison.
/// The extension prints numbers too, and testdata/number-formats.json holds both to the same text.
class CostText {
 public:
  CostText(Summary summary, const View& view);

  const Summary& summary() const { return summary_; }
  /// `1.25 s`, `+12.0 MB`, `4,096`.
  std::string value(std::int64_t cost) const;
  /// Never with a sign: for one side of a comparison.
  std::string amount(std::int64_t cost) const;
  /// `42.3%`, `-0.25%`, `<0.01%`. With `one_decimal` the points line up in a column.
  std::string percent(std::int64_t cost, bool one_decimal = false) const;
  /// `1.25 s (42.3%)`.
  std::string both(std::int64_t cost) const;
  /// `self 10 ms (0.3%), total 1.25 s (42.3%)`.
  std::string self_and_total(const SelfTotal& costs) const;
  /// Whether a cost is under the percentage `threshold`.
  bool is_under(std::int64_t cost, double threshold) const;

 private:
  std::string sign(std::int64_t cost) const;

  Summary summary_;
  std::string unit_;
  double divide_by_;
};

}  // namespace emberline
