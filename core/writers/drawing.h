#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/view/analysis.h"

// Text and colour helpers for the exports that people look at: SVG, DOT and HTML.
namespace emberline {

/// Formats an analysis's values in its view's unit. It must not outlive the analysis.
class Figures {
 public:
  explicit Figures(const Analysis& analysis);

  /// For example, `1.20s`.
  std::string value(std::int64_t value) const;
  /// Like `value`, but in a comparison growth has a plus sign: `+1.20s`.
  std::string change(std::int64_t value) const;
  /// Like `change`, followed by the percentage of the total: `1.20s (35.10%)`.
  std::string share(std::int64_t value) const;
  /// Returns the magnitude of `value` as a fraction of the total, capped at 1.
  double heat(std::int64_t value) const;

  /// Returns lines that give the metric and its total, the active filters, and anything else that
  /// changes what the figures mean. They are not escaped.
  std::vector<std::string> legend() const;

 private:
  const Analysis& analysis_;
  bool comparison_;
  std::int64_t total_;
};

/// Escapes any bytes for use in the content or the quoted attributes of XML and HTML. Invalid UTF-8
/// and control characters are replaced.
std::string markup_text(std::string_view text);

/// Cuts UTF-8 text, with an ellipsis, to at most `columns` columns of a fixed-width font.
std::string fit_columns(std::string_view text, std::size_t columns);

/// Converts HSL to `#rrggbb`. The hue is in degrees, and the other two are from 0 to 1.
std::string color(double hue, double saturation, double lightness);

/// Red means growth and blue shrinkage. Unlike red and green, they suit colour-blind readers.
inline double hue_of_change(std::int64_t change) { return change < 0 ? 212 : 8; }

}  // namespace emberline
