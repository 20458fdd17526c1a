#include "core/writers/drawing.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/reports/printed.h"
#include "core/reports/summary.h"

namespace emberline {

Figures::Figures(const Analysis& analysis)
    : analysis_(analysis), comparison_(summarize(analysis).comparison), total_(analysis.total()) {}

std::string Figures::value(std::int64_t value) const { return printed_value(analysis_, value); }

std::string Figures::change(std::int64_t value) const {
  return (comparison_ && value > 0 ? "+" : "") + this->value(value);
}

std::string Figures::share(std::int64_t value) const {
  return fmt::format("{} ({})", change(value), format_percent(value, total_));
}

double Figures::heat(std::int64_t value) const {
  if (total_ == 0) return 0;
  return std::min(std::abs(static_cast<double>(value) / static_cast<double>(total_)), 1.0);
}

std::vector<std::string> Figures::legend() const {
  const View& view = analysis_.view();
  const std::string metric = (view.mean ? "mean " : "") + analysis_.metric().name;
  std::vector<std::string> lines{fmt::format("{}: 100% is {}", metric, value(total_))};
  if (const std::optional<WholeChange> whole = summarize(analysis_).whole) {
    lines.insert(lines.begin(), whole->sentence);
    lines.emplace_back("Red grew, blue shrank, grey may be noise");
  } else if (comparison_) {
    const Weight all = analysis_.weights().total(NodeId::root);
    lines.push_back(fmt::format("{} before, {} after; red grew, blue shrank", value(all.before),
                                value(all.after)));
  }
  if (analysis_.kept_share() < 1) {
    lines.push_back(fmt::format("Filters keep {:.1f}%", 100 * analysis_.kept_share()));
  }
  for (std::string& filter : active_filters(view)) lines.push_back(std::move(filter));
  if (analysis_.profile().metadata.estimated_stacks) lines.emplace_back("Stacks are an estimate");
  return lines;
}

std::string markup_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    const bool is_special = c == '&' || c == '<' || c == '>' || c == '"' || c == '\'';
    escaped += is_special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string fit_columns(std::string_view text, std::size_t columns) {
  std::size_t used = 0;
  std::size_t cut = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    // Skip UTF-8 continuation bytes.
    if ((byte & 0xc0) == 0x80) continue;
    if (used < columns) cut = at;
    // From U+3000 on, most characters are twice as wide.
    used += byte >= 0xe3 ? 2 : 1;
    if (used > columns) return std::string(text.substr(0, cut)) + "…";
  }
  return std::string(text);
}

std::string color(double hue, double saturation, double lightness) {
  const auto channel = [&](double phase) {
    const double sector = std::fmod(phase + hue / 30, 12);
    const double swing = std::clamp(std::min(sector - 3, 9 - sector), -1.0, 1.0);
    return std::lround(255 * (lightness - saturation * std::min(lightness, 1 - lightness) * swing));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(8), channel(4));
}

}  // namespace emberline
