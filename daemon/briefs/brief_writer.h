#pragma once
#include <string>
#include <vector>

#include "core/reports/code/spot.h"
#include "core/reports/cost_text.h"
#include "daemon/briefs/brief.h"
#include "daemon/operations/shown_files.h"

namespace emberline {

/// What every brief needs besides its report.
struct BriefContext {
  const Analysis& analysis;
  ShownFiles files;
  /// Those of the load. The view's own are added.
  std::vector<std::string> warnings;
  /// How the reader gets a longer list, such as "raise --node-count for more".
  std::string how_to_get_more;
};

/// Fills a `Brief`, and notes what its marks mean as they are used.
class BriefWriter {
 public:
  /// The context must outlive the writer.
  explicit BriefWriter(const BriefContext& context);

  const BriefContext& context() const { return context_; }
  const CostText& text() const { return text_; }
  Brief& brief() { return brief_; }

  /// `src/a.c:12` in today's code, or `[a.c:12]` as it was recorded if the file was not found.
  std::string place(const Spot& spot);
  /// `parse at src/a.c:12`. Some profiles name a function by its place, which is not repeated.
  std::string function_at(const Spot& spot);
  /// It is empty for a file that may not be shown.
  std::string code(const Spot& spot);
  /// Whether a local file's text may be shown. If not, the brief says why it is missing.
  bool may_show(const std::filesystem::path& file);
  /// `12.5%`. It is empty for no cost.
  std::string percent(std::int64_t cost) const { return cost == 0 ? "" : text_.percent(cost); }
  /// The verdict on a total cost. It is empty if there is none, or no difference.
  static std::string verdict(const Costs& costs);

  /// Adds the warnings and the active filters. They follow the conclusion, since they may undo it.
  void add_cautions();

 private:
  const BriefContext& context_;
  CostText text_;
  Brief brief_;
};

}  // namespace emberline
