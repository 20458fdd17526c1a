#include "daemon/editor/hover_markup.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "daemon/editor/display_text.h"

namespace emberline {
namespace {

std::string markdown_table(const std::vector<HoverMarkup::TableRow>& rows) {
  std::vector<std::string> lines;
  for (const HoverMarkup::TableRow& row : rows) {
    const bool is_heading = lines.empty();
    std::string line = "|";
    std::string rule = "|:--|";
    for (std::size_t column = 0; column < row.size(); ++column) {
      // A figure starts with a wide space, because tables in a hover have no padding.
      const char* const padding = column == 0 || is_heading ? "" : "&emsp;";
      line += row[column].empty() ? " |" : fmt::format(" {}{} |", padding, row[column]);
      if (column > 0) rule += "--:|";
    }
    lines.push_back(std::move(line));
    if (is_heading) lines.push_back(std::move(rule));
  }
  return join(lines, "\n");
}

std::string plain_table(const std::vector<HoverMarkup::TableRow>& rows) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::ptrdiff_t width = 0;
    for (const HoverMarkup::TableRow& row : rows) {
      const auto starts_character = [](char c) { return (c & 0xc0) != 0x80; };
      width = std::max(width, std::ranges::count_if(row[column], starts_character));
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i] += column == 0 ? fmt::format("{:<{}}", rows[i][column], width)
                              : fmt::format("  {:>{}}", rows[i][column], width);
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return join(lines, "\n");
}

}  // namespace

std::string HoverMarkup::text(std::string_view raw) const {
  return is_markdown_ ? markdown_text(raw) : printable(raw);
}

std::string HoverMarkup::bold(const std::string& piece) const {
  return is_markdown_ ? "**" + piece + "**" : piece;
}

std::string HoverMarkup::italic(const std::string& piece) const {
  return is_markdown_ ? "_" + piece + "_" : piece;
}

std::string HoverMarkup::link(const std::string& label, const std::string& uri) const {
  return is_markdown_ ? fmt::format("[{}]({})", label, uri) : label;
}

std::string HoverMarkup::table(const std::vector<TableRow>& rows) const {
  return is_markdown_ ? markdown_table(rows) : plain_table(rows);
}

}  // namespace emberline
