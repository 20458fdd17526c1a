#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "core/reports/graph.h"
#include "core/view/analysis.h"
#include "core/writers/output.h"
#include "daemon/cli/invocation.h"

namespace emberline {

/// Writes lines, in colour or not.
class Printer {
 public:
  Printer(Output& out, bool color) : out_(out), color_(color) {}

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out_.print(format, std::forward<Arguments>(arguments)...);
    out_.write("\n");
  }

  std::string styled(const std::string& text, std::string_view code) const;
  std::string bold(const std::string& text) const { return styled(text, "1"); }

 private:
  Output& out_;
  bool color_;
};

/// How the figures and names of a view's report look. The layout is pprof's, so that
/// eyes and scripts that know it need not change.
class Page : public Printer {
 public:
  Page(const Analysis& analysis, const Invocation& invocation, Output& out, bool color)
      : Printer(out, color), analysis_(analysis), invocation_(invocation) {}

  const Analysis& analysis() const { return analysis_; }

  /// From now on, all values are in the one unit that suits these rows.
  template <class Rows>
  void share_unit(const Rows& rows) {
    for (const Row& row : rows) fit_unit_to(row);
  }
  /// The same for all the view's rows.
  void share_unit();

  std::string value(std::int64_t value) const;
  /// Padded to a column: of the total, or of `whole`.
  std::string percent(std::int64_t value) const { return percent(value, analysis_.total()); }
  std::string percent(std::int64_t value, std::int64_t whole) const;
  /// As pprof prints it, with `trim_path` applied, and safe for a terminal.
  std::string name(const Place& place) const;
  std::string path(std::string_view recorded) const;

  /// On a terminal: coloured by how large `value` is, or in a comparison by its sign.
  std::string hot(const std::string& text, std::int64_t value) const;
  /// A listing's figure, padded to its column; a dot for 0.
  std::string cell(std::int64_t cost) const {
    return hot(fmt::format("{:>10}", cost == 0 ? "." : value(cost)), cost);
  }

  /// The binary, the comments, the metric and the time.
  void profile_heading();
  /// That, unless labels are compact; then the filters, and what trimming left out.
  void heading(const Trimmed& trimmed, std::size_t shown, bool with_edges = false);

 private:
  void fit_unit_to(const SelfTotal& costs);

  const Analysis& analysis_;
  const Invocation& invocation_;

  std::string unit_;
  std::int64_t smallest_ = 0;
};

}  // namespace emberline
