#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "core/reports/graph.h"
#include "core/view/analysis.h"
#include "core/writers/output.h"
#include "daemon/cli/invocation.h"

namespace emberline {

/// Writes lines of text, with ANSI styles if `color` is set.
class Printer {
 public:
  Printer(Output& out, bool color) : out_(out), color_(color) {}

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out_.print(format, std::forward<Arguments>(arguments)...);
    out_.write("\n");
  }

  /// Wraps `text` in the ANSI style `code`, such as `1;31` for bold red, if colour is on.
  std::string styled(const std::string& text, std::string_view code) const;
  std::string bold(const std::string& text) const { return styled(text, "1"); }

 private:
  Output& out_;
  bool color_;
};

/// Formats the figures, names and headings of one text report. The layout is pprof's, so that
/// people and scripts that know it need not adapt. The text that its methods return is safe for a
/// terminal.
class Page : public Printer {
 public:
  Page(const Analysis& analysis, const Invocation& invocation, Output& out, bool color)
      : Printer(out, color), analysis_(analysis), invocation_(invocation) {}

  const Analysis& analysis() const { return analysis_; }

  /// Makes `value` print every figure in one unit, chosen to suit the smallest of these rows.
  template <class Rows>
  void share_unit(const Rows& rows) {
    for (const Row& row : rows) fit_unit_to(row);
  }
  /// Does the same for all of the view's listed rows.
  void share_unit();

  std::string value(std::int64_t value) const;
  /// Returns `value` as a percentage of the total, or of `whole`, padded to the column's width.
  std::string percent(std::int64_t value) const { return percent(value, analysis_.total()); }
  std::string percent(std::int64_t value, std::int64_t whole) const;
  /// Returns a row's name as pprof prints it, with its path shortened as by `path`.
  std::string name(const Place& place) const;
  /// Removes a prefix that `--trim-path` names, or `/proc/self/cwd/`, from a recorded path.
  std::string path(std::string_view recorded) const;

  /// Colours `text` if `value` is at least 1% of the total: by its size, or in a comparison by its
  /// sign. A change that may be noise is grey.
  std::string hot(const std::string& text, std::int64_t value,
                  const Judgement* judged = nullptr) const;
  /// Returns a cost for a column of a listing, padded and coloured. As in pprof, 0 is a dot.
  std::string cell(std::int64_t cost, const Judgement* judged = nullptr) const {
    return hot(fmt::format("{:>10}", cost == 0 ? "." : value(cost)), cost, judged);
  }

  /// Prints how the whole changed, if the view is a comparison.
  void whole_change();
  /// Prints the profile's binary, comments, metric and time.
  void profile_heading();
  /// Prints the profile's heading (unless labels are compact), the active filters, and what
  /// trimming left out. `shown` is the number of nodes that trimming kept.
  void heading(const Trimmed& trimmed, std::size_t shown, bool with_edges = false);

 private:
  void fit_unit_to(const SelfTotal& costs);

  const Analysis& analysis_;
  const Invocation& invocation_;

  /// Empty until `share_unit` is called. Until then, values are printed in the view's unit or, if
  /// it has none, each in its own.
  std::string unit_;
  std::int64_t smallest_ = 0;
};

}  // namespace emberline
