#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/reports/cost_text.h"

// Costs as an editor shows them, so that every editor shows the same.
namespace emberline {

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
  /// In a comparison, whether the figure is beyond noise.
  std::optional<Verdict> verdict;
};

/// `in_view` is the cost against which heat is measured: that of the context, so that the lines of
/// a small subtree are not all cold.
std::vector<Cell> cells_of(std::span<const CurrentLineCost> lines, const CostText& text,
                           const AnnotationSettings& settings, std::int64_t in_view);

}  // namespace emberline
