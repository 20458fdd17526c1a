#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"

// Costs as an editor shows them, so that every editor shows the same.
namespace emberline {

struct View;

enum class CostFormat { percent, value };
enum class CostKind { total, self };

/// How costs are shown in an editor.
struct AnnotationSettings {
  bool enabled = true;
  CostFormat format = CostFormat::percent;
  CostKind cost = CostKind::total;
  /// Lines and functions under this percentage of the profile get no figure.
  double threshold = 0;
  bool code_lens = true;
};

struct LineCost : Costs {
  std::int32_t line = 0;
};

/// The cost of a line of a file's current text.
struct CurrentLineCost : LineCost {
  /// The line was edited after it was measured.
  bool stale = false;
  /// The cost may belong on another line, because the recorded text is not known for sure.
  bool uncertain = false;
  /// In a comparison: the baseline's text did not have this line.
  bool added = false;
};

/// The figure beside one line.
struct Cell {
  std::int32_t line = 0;
  std::string text;
  /// From 1 to 5, by its share of what is in view; negative where a comparison shows a fall.
  std::int32_t heat = 0;
  bool stale = false;
  bool added = false;
};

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

/// `in_view` is the cost against which heat is measured: that of the context, so that the lines of
/// a small subtree are not all cold.
std::vector<Cell> cells_of(std::span<const CurrentLineCost> lines, const CostText& text,
                           const AnnotationSettings& settings, std::int64_t in_view);

}  // namespace emberline
