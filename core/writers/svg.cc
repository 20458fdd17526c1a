#include <algorithm>
#include <cmath>

#include <zlib.h>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/reports/change_text.h"
#include "core/reports/flame.h"
#include "core/writers/drawing.h"
#include "core/writers/output.h"

namespace emberline {
namespace {

// These sizes are in pixels.
constexpr std::uint32_t kNarrowest = 200;
constexpr std::uint32_t kWidest = 100'000;
constexpr double kMargin = 10;
constexpr double kHeaderHeight = 52;
constexpr double kLevelHeight = 18;
constexpr double kTextInset = 3;
/// The width of one character of an 11-pixel fixed-width font.
constexpr double kColumnWidth = 6.65;

/// The most levels to draw. Browsers cannot show a much taller picture.
constexpr std::uint32_t kMostLevels = 1000;
constexpr std::size_t kTooltipColumns = 1000;

struct BoxColors {
  std::string fill;
  /// The darker colour of the box's left part, which shows the self cost or a comparison's change.
  std::string part;
};

BoxColors shades_of(double hue, double saturation, double lightness) {
  return {color(hue, saturation, lightness), color(hue, saturation * 0.9, lightness - 0.09)};
}

class SvgWriter {
 public:
  SvgWriter(const Analysis& analysis, std::uint32_t width, const Sink& sink)
      : analysis_(analysis),
        width_(width),
        flame_(
            flame(analysis, {.width = width - 2 * kMargin, .margin = 0, .row_count = kMostLevels})),
        boxes_(flame_.boxes),
        figures_(analysis),
        out_(sink, analysis.stop()) {}

  void write(const std::string& title) {
    std::vector<std::string> notes = figures_.legend();
    const bool inverted = analysis_.view().invert;
    if (inverted) notes.emplace_back("Inverted: callers are below");
    if (flame_.comparison)
      notes.emplace_back("Width is before + after, the darker part the change");
    if (!flame_.comparison && !inverted) notes.emplace_back("The darker part of a box is its self");
    if (flame_.depth > kMostLevels)
      notes.push_back(fmt::format("{} of {} rows", kMostLevels, flame_.depth));
    if (flame_.root_width == 0) notes.emplace_back("No samples to show");
    const double height =
        kHeaderHeight + std::min(flame_.depth, kMostLevels) * kLevelHeight + kMargin;
    const std::string legend = join(notes, " · ");
    out_.print(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")"
        R"( font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="11" fill="#1b1b1b">)"
        "\n<style>g text{{pointer-events:none}}g:hover>rect:first-of-type{{stroke:#000}}</style>\n"
        R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
        R"(<text x="{2}" y="24" font-family="sans-serif" font-size="16" font-weight="bold">{3}</text>)"
        R"(<text x="{2}" y="42" font-family="sans-serif" font-size="12" fill="#555">{4}</text>)"
        "\n",
        width_, height, kMargin, markup_text(title), markup_text(legend));
    for (std::size_t box = 0; flame_.root_width > 0 && box < boxes_.depth.size(); ++box)
      write_box(box);
    out_.write("</svg>\n");
    out_.flush();
  }

 private:
  double pixels(std::int64_t value) const {
    return static_cast<double>(value) / static_cast<double>(flame_.root_width) *
           (width_ - 2 * kMargin);
  }
  /// Returns null for an "N more" box.
  const FlameFrame* frame_of(std::size_t box) const {
    const std::int32_t index = boxes_.frame[box];
    return index < 0 ? nullptr : &flame_.frames[static_cast<std::size_t>(index)];
  }
  std::int64_t before(std::size_t box) const { return boxes_.before ? (*boxes_.before)[box] : 0; }
  std::int64_t after(std::size_t box) const { return boxes_.width[box] - before(box); }

  BoxColors colors_of(std::size_t box) const {
    const FlameFrame* frame = frame_of(box);
    const std::int64_t change = after(box) - before(box);
    const bool may_be_noise = boxes_.verdict && (*boxes_.verdict)[box] != Verdict::changed;
    if (flame_.comparison && change != 0 && !may_be_noise) {
      return {color(hue_of_change(change), 0.4, 0.91), color(hue_of_change(change), 0.85, 0.72)};
    }
    if (flame_.comparison || frame == nullptr || frame->package.empty())
      return shades_of(0, 0, 0.87);
    const uLong hash =
        crc32_z(0, reinterpret_cast<const Bytef*>(frame->package.data()), frame->package.size());
    // The hash also varies the lightness, to tell apart packages that get nearly the same hue.
    return shades_of(static_cast<double>(hash % 360), 0.6,
                     0.78 + static_cast<double>(hash / 360 % 8) / 100);
  }

  std::string name(std::size_t box) const {
    const FlameFrame* frame = frame_of(box);
    return frame != nullptr ? frame->name : fmt::format("{} more", -boxes_.frame[box]);
  }

  /// Returns the longest form of the name that fits. If none fits, the shortest form is cut.
  std::string label(std::size_t box, std::size_t columns) const {
    std::vector<std::string> forms{name(box)};
    if (const FlameFrame* frame = frame_of(box)) {
      forms.insert(forms.end(), frame->short_names.begin(), frame->short_names.end());
      for (std::string& form : forms) {
        if (frame->line != 0) form += fmt::format(":{}", frame->line);
      }
    }
    if ((boxes_.flags[box] & kBoxInlined) != 0)
      forms.insert(forms.begin(), forms[0] + " (inlined)");
    std::string fitted;
    for (const std::string& form : forms) {
      const std::string shown = printable(form);
      fitted = fit_columns(shown, columns);
      if (fitted == shown) break;
    }
    return fitted;
  }

  std::string tooltip(std::size_t box) const {
    std::vector<std::string> lines{name(box)};
    if ((boxes_.flags[box] & kBoxInlined) != 0) lines[0] += " (inlined)";
    if (const FlameFrame* frame = frame_of(box); frame != nullptr && !frame->file.empty()) {
      lines.push_back(frame->file + (frame->line == 0 ? "" : fmt::format(":{}", frame->line)));
    }
    if (flame_.comparison) {
      lines.push_back(fmt::format("before {}, after {}", figures_.value(before(box)),
                                  figures_.value(after(box))));
    }
    // Boxes hold sums even when the view asks for means. The total is then a mean, so a percentage
    // of it would make no sense.
    const auto figure = [&](std::int64_t value) {
      return analysis_.view().mean ? figures_.change(value) : figures_.share(value);
    };
    lines.push_back("total " + figure(after(box) - before(box)));
    if (boxes_.verdict) lines.back() += fmt::format(", {}", verdict_text((*boxes_.verdict)[box]));
    if (!analysis_.view().invert && frame_of(box) != nullptr) {
      const std::int64_t self_before = boxes_.self_before ? (*boxes_.self_before)[box] : 0;
      lines.push_back("self " + figure(boxes_.self[box] - self_before - self_before));
    }
    for (std::string& line : lines) line = markup_text(fit_columns(line, kTooltipColumns));
    return join(lines, "\n");
  }

  void write_box(std::size_t box) {
    const double x = kMargin + pixels(boxes_.start[box]);
    const double y = kHeaderHeight + boxes_.depth[box] * kLevelHeight;
    const double full = pixels(boxes_.width[box]);
    const double width = full - std::min(full / 4, 1.0);
    // An inlined call has no gap towards its caller.
    const double gap = (boxes_.flags[box] & kBoxInlined) != 0 ? 0 : 1;
    const auto rectangle = [&](double length, const std::string& fill) {
      out_.print(R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="{}"/>)", x, y + gap,
                 length, kLevelHeight - gap, fill);
    };
    const BoxColors colors = colors_of(box);
    out_.print("<g><title>{}</title>", tooltip(box));
    rectangle(width, colors.fill);
    const std::int64_t self =
        analysis_.view().invert || frame_of(box) == nullptr ? 0 : boxes_.self[box];
    const double part = pixels(flame_.comparison ? std::abs(after(box) - before(box)) : self);
    if (part >= 0.25) rectangle(std::min(part, width), colors.part);

    constexpr double kFewestColumns = 3;
    if (const double columns = (width - 2 * kTextInset) / kColumnWidth; columns >= kFewestColumns) {
      out_.print(R"(<text x="{:.2f}" y="{}">{}</text>)", x + kTextInset, y + kLevelHeight - 5,
                 markup_text(label(box, static_cast<std::size_t>(columns))));
    }
    out_.write("</g>\n");
  }

  const Analysis& analysis_;
  std::uint32_t width_;
  Flame flame_;
  const Boxes& boxes_;
  Figures figures_;
  Output out_;
};

}  // namespace

void write_svg(const Analysis& analysis, const std::string& title, std::uint32_t width,
               const Sink& sink) {
  if (width < kNarrowest || width > kWidest) {
    throw bad_field("width", fmt::format("the picture's width must be from {} to {} pixels",
                                         kNarrowest, kWidest));
  }
  SvgWriter(analysis, width, sink).write(title);
}

}  // namespace emberline
