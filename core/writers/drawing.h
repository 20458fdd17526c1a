#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/view/analysis.h"

// What the exports that people look at have in common.
namespace emberline {

/// Prints an analysis's values, in its view's unit.
class Figures {
 public:
  explicit Figures(const Analysis& analysis);

  /// `1.20s`
  std::string value(std::int64_t value) const;
  /// The same, but in a comparison with its sign: `+1.20s`.
  std::string change(std::int64_t value) const;
  /// `1.20s (35.10%)`, as a change.
  std::string share(std::int64_t value) const;
  /// The magnitude of `value` against the total, at most 1.
  double heat(std::int64_t value) const;

  /// The metric and its total; then the filters, and whatever else changes what the figures mean.
  std::vector<std::string> legend() const;

 private:
  const Analysis& analysis_;
  bool comparison_;
  std::int64_t total_;
};

/// For the content and the attributes of XML and HTML.
std::string markup_text(std::string_view text);

/// Cut with an ellipsis to at most `columns` of a fixed-width font.
std::string fit_columns(std::string_view text, std::size_t columns);

/// `#rrggbb`. The hue is in degrees; the others are from 0 to 1.
std::string color(double hue, double saturation, double lightness);

/// Red for growth and blue for shrinkage, which any colour vision tells apart.
inline double hue_of_change(std::int64_t change) { return change < 0 ? 212 : 8; }

}  // namespace emberline
