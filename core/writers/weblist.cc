#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/writers/drawing.h"
#include "core/writers/output.h"

namespace emberline {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --faint: color-mix(in srgb, CanvasText 60%, Canvas); }
body { font: 14px/1.4 system-ui, sans-serif; margin: 1.5em auto; max-width: 78em; padding: 0 1em; }
h1 { font-size: 1.4em; margin: 0; }
h2 { font: bold 1.05em ui-monospace, monospace; margin: 2em 0 0; }
h1, h2, p { overflow-wrap: anywhere; }
p { color: var(--faint); margin: .2em 0 .6em; }
summary { cursor: pointer; margin: .5em 0; }
a { color: inherit; text-decoration: none; }
a:hover { text-decoration: underline; }
section, details { overflow-x: auto; }
table { border-collapse: collapse; font: 12.5px/1.45 ui-monospace, monospace; width: 100%; }
th { border-bottom: 1px solid #8886; color: var(--faint); font-weight: normal; }
th, td { min-width: 7ch; padding: 0 .7em; text-align: right; white-space: pre; }
tr > :last-child { tab-size: 4; text-align: left; width: 100%; }
section td:nth-last-child(2) { color: var(--faint); min-width: 4ch; }
section td:not(:last-child) { user-select: none; }
)";

/// A longer table of contents starts collapsed, so that it does not push the source out of sight.
constexpr std::size_t kShortContents = 25;

/// Escapes a line like `markup_text`, but keeps its tabs, which are indentation.
std::string source_text(std::string_view line) {
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(line, '\t')) pieces.push_back(markup_text(piece));
  return join(pieces, "\t");
}

class WeblistWriter {
 public:
  WeblistWriter(const Analysis& analysis, Listing listed, const Sink& sink)
      : analysis_(analysis),
        listing_(std::move(listed)),
        figures_(analysis),
        out_(sink, analysis.stop()) {
    std::ranges::stable_sort(
        listing_.functions, std::greater{}, [](const ListedFunction& function) {
          const bool has_source = function.local_file.has_value();
          return std::tuple(has_source, std::abs(function.self), std::abs(function.total));
        });
  }

  void write(const std::string& title) {
    std::vector<std::string> notes = figures_.legend();
    if (analysis_.profile().metadata.line_quality == LineQuality::function_start) {
      notes.emplace_back("This profile knows only the line where each function starts");
    }
    out_.print(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta http-equiv=\"Content-Security-Policy\""
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<title>{0}</title>\n<style>{1}</style>\n<h1>{0}</h1>\n<p>{2}</p>\n",
        markup_text(title), kStyle, markup_text(join(notes, " · ")));
    if (listing_.functions.size() > 1) write_contents();
    for (std::size_t i = 0; i < listing_.functions.size(); ++i)
      write_function(i, listing_.functions[i]);
    out_.write("</html>\n");
    out_.flush();
  }

 private:
  /// Starts a table row with cells for self, total and share. The row's tint shows its total
  /// relative to `hottest`.
  void write_costs(const Costs& costs, std::int64_t hottest) {
    if (costs.self == 0 && costs.total == 0) return out_.write("<tr><td><td><td>");
    const double heat = std::abs(static_cast<double>(costs.total)) / static_cast<double>(hottest);
    out_.print(R"(<tr style="background:{}{:02x}"><td>{}<td>{}<td>{})",
               color(listing_.comparison ? hue_of_change(costs.total) : 22,
                     costs.may_be_noise() ? 0 : 1, 0.55),
               std::lround(14 + 96 * heat),
               costs.self == 0 ? "" : markup_text(figures_.change(costs.self)),
               markup_text(figures_.change(costs.total)),
               format_percent(costs.total, listing_.total));
  }

  template <class Item>
  static std::int64_t hottest_of(const std::vector<Item>& items) {
    std::int64_t hottest = 1;
    for (const Costs& costs : items) hottest = std::max(hottest, std::abs(costs.total));
    return hottest;
  }

  void write_contents() {
    const std::vector<ListedFunction>& functions = listing_.functions;
    const auto with_source = std::ranges::count_if(
        functions, [](const ListedFunction& function) { return function.local_file.has_value(); });
    out_.print(
        "<details{}><summary>{} functions, {} with source</summary>\n"
        "<table><tr><th>self<th>total<th>share<th>function\n",
        functions.size() <= kShortContents ? " open" : "", functions.size(), with_source);
    const std::int64_t hottest = hottest_of(functions);
    for (std::size_t i = 0; i < functions.size(); ++i) {
      write_costs(functions[i], hottest);
      out_.print("<td><a href=\"#f{}\">{}</a>\n", i, markup_text(functions[i].name));
    }
    out_.write("</table></details>\n");
  }

  void write_function(std::size_t index, const ListedFunction& function) {
    std::vector<std::string> notes;
    if (!function.file.empty()) notes.push_back(function.file);
    notes.push_back("self " + figures_.share(function.self));
    notes.push_back("total " + figures_.share(function.total));
    if (!function.local_file) notes.emplace_back("no source in the workspace or the source path");
    notes.insert(notes.end(), function.notes.begin(), function.notes.end());
    out_.print(
        "<section "
        "id=\"f{}\"><h2>{}</h2>\n<p>{}</p>\n<table><tr><th>self<th>total<th>share<th>line<th>\n",
        index, markup_text(function.name), markup_text(join(notes, " · ")));
    const std::int64_t hottest = std::max(hottest_of(function.lines), hottest_of(function.removed));
    for (const auto& [line, is_removed] : function.all_lines()) {
      write_costs(*line, hottest);
      const std::string text = source_text(line->text.value_or(""));
      if (is_removed) {
        out_.print("<td>removed<td><del>{}</del>\n", text);
      } else {
        out_.print("<td>{}{}<td>{}\n", line->mark(), line->line, text);
      }
    }
    out_.write("</table></section>\n");
  }

  const Analysis& analysis_;
  Listing listing_;
  Figures figures_;
  Output out_;
};

}  // namespace

void write_weblist(const Analysis& analysis, const std::string& title, const std::string& pattern,
                   CurrentCode& code, const MayList& may_list, const Sink& sink) {
  WeblistWriter(analysis, listing(analysis, pattern, code, may_list), sink).write(title);
}

}  // namespace emberline
