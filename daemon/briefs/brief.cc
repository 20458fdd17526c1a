#include "daemon/briefs/brief.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "core/base/text.h"
#include "daemon/editor/display_text.h"

namespace emberline {
namespace {

std::size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

void cut_to(std::string& text, std::size_t bytes) {
  if (text.size() <= bytes) return;
  while (bytes > 0 && (text[bytes] & 0xc0) == 0x80) --bytes;
  text.replace(bytes, npos, "…");
}

std::string left_out_text(const Brief::Table& table) {
  return fmt::format("{} more {} left out{}{}.", table.left_out, table.left_out == 1 ? "is" : "are",
                     table.how_to_get_more.empty() ? "" : "; ", table.how_to_get_more);
}

std::string table_text(const Brief::Table& table) {
  // One long name must not push all other rows to the right.
  constexpr std::size_t kWidestPadded = 64;
  std::vector<Brief::Row> rows(1);
  for (const Brief::Column& column : table.columns) rows[0].cells.push_back(column.title);
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<std::string> lines(rows.size());
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    std::size_t width = 0;
    for (const Brief::Row& row : rows) {
      if (const std::size_t size = characters_in(row.cells[c]); size <= kWidestPadded)
        width = std::max(width, size);
    }
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const std::string& cell = rows[r].cells[c];
      const std::string padding(width - std::min(width, characters_in(cell)), ' ');
      const bool is_figure = table.columns[c].kind == Brief::Column::figure;
      lines[r].append(c == 0 ? "" : "  ").append(is_figure ? padding + cell : cell + padding);
    }
  }
  lines.insert(lines.begin(), table.title);
  if (table.left_out > 0) lines.push_back(left_out_text(table));
  for (std::string& line : lines) line = inert_line(line.erase(line.find_last_not_of(' ') + 1));
  return join(lines, "\n");
}

/// The fence is longer than any run of backticks inside. A table needs its pipes escaped even here.
std::string code_span(std::string_view raw) {
  std::string code;
  for (const char c : printable(raw)) code.append(c == '|' ? "\\" : "") += c;
  std::string fence = "`";
  while (code.find(fence) != npos) fence += '`';
  return code.empty() ? "" : fmt::format("{0}{1}{2}{1}{0}", fence, fence == "`" ? "" : " ", code);
}

std::string table_markdown(const Brief::Table& table) {
  std::string titles = "|";
  std::string rule = "|";
  for (const Brief::Column& column : table.columns) {
    titles += " " + column.title + " |";
    rule += column.kind == Brief::Column::figure ? "--:|" : "---|";
  }
  std::vector<std::string> lines{"**" + markdown_text(table.title) + "**", "", titles, rule};
  for (const Brief::Row& row : table.rows) {
    std::string& line = lines.emplace_back("|");
    for (std::size_t c = 0; c < row.cells.size(); ++c) {
      const bool is_code = table.columns[c].kind == Brief::Column::code;
      line += " " + (is_code ? code_span(row.cells[c]) : markdown_text(row.cells[c])) + " |";
    }
  }
  if (table.left_out > 0) lines.insert(lines.end(), {"", markdown_text(left_out_text(table))});
  return join(lines, "\n");
}

void keep_most_important(Brief::Table& table, std::size_t count) {
  if (table.rows.size() <= count) return;
  std::vector<std::size_t> order(table.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t at) { return table.rows[at].importance; });
  order.resize(count);
  std::ranges::sort(order);
  std::vector<Brief::Row> kept;
  kept.reserve(count);
  for (const std::size_t at : order) kept.push_back(std::move(table.rows[at]));
  table.left_out += table.rows.size() - count;
  table.rows = std::move(kept);
}

}  // namespace

std::string inert_line(std::string_view text) {
  std::string line = printable(repair_utf8(text));
  for (std::size_t at = 0; (at = line.find("##[", at)) != npos;) line.replace(at + 2, 1, "\\x5b");
  if (trim(line).starts_with("::")) line.replace(line.find(':'), 1, "\\x3a");
  return line;
}

void Brief::add(std::string paragraph) {
  if (!paragraph.empty()) blocks_.emplace_back(std::move(paragraph));
}

void Brief::add(Table table) {
  if (table.rows.empty()) return;
  for (auto c = std::ssize(table.columns); c-- > 0;) {
    if (std::ranges::any_of(table.rows, [&](const Row& row) { return !row.cells[c].empty(); }))
      continue;
    table.columns.erase(table.columns.begin() + c);
    for (Row& row : table.rows) row.cells.erase(row.cells.begin() + c);
  }
  blocks_.emplace_back(std::move(table));
}

void Brief::note(const std::string& paragraph) {
  if (!paragraph.empty() && std::ranges::count(notes_, paragraph) == 0) notes_.push_back(paragraph);
}

std::vector<Brief::Block> Brief::all_blocks() const {
  std::vector<Block> blocks = blocks_;
  blocks.insert(blocks.end(), notes_.begin(), notes_.end());
  return blocks;
}

std::string Brief::text(std::size_t limit) const {
  std::vector<Block> blocks = all_blocks();
  const auto text_of = [](const Block& block) {
    const Table* const table = std::get_if<Table>(&block);
    return table != nullptr ? table_text(*table) : inert_line(std::get<std::string>(block));
  };
  // No one string may take more than a small part of the room, and no row is shorter than 16 bytes.
  for (Block& block : blocks) {
    if (auto* const paragraph = std::get_if<std::string>(&block)) cut_to(*paragraph, limit / 6);
    if (Table* const table = std::get_if<Table>(&block)) {
      cut_to(table->title, limit / 6);
      keep_most_important(*table, limit / 16);
      for (Row& row : table->rows) {
        for (std::string& cell : row.cells) cut_to(cell, limit / 6);
      }
    }
  }
  std::vector<std::string> texts;
  std::ranges::transform(blocks, std::back_inserter(texts), text_of);
  for (std::string ending = "\n";;) {
    std::string whole = join(texts, "\n\n") + ending;
    if (whole.size() < limit || texts.empty()) return whole;
    std::optional<std::size_t> longest;
    for (std::size_t at = 0; at < texts.size(); ++at) {
      const Table* const table = std::get_if<Table>(&blocks[at]);
      if (table != nullptr && table->rows.size() > 1 &&
          (!longest || texts[at].size() > texts[*longest].size()))
        longest = at;
    }
    if (longest) {
      auto& table = std::get<Table>(blocks[*longest]);
      keep_most_important(table, table.rows.size() - 1);
      table.how_to_get_more = "a narrower question has room for them";
      texts[*longest] = table_text(table);
    } else {
      texts.pop_back();
      ending = "\n\nThe rest is left out for lack of room.\n";
    }
  }
}

std::string Brief::markdown() const {
  std::vector<std::string> texts;
  for (const Block& block : all_blocks()) {
    const Table* const table = std::get_if<Table>(&block);
    texts.push_back(table != nullptr ? table_markdown(*table)
                                     : markdown_text(std::get<std::string>(block)));
  }
  return repair_utf8(join(texts, "\n\n")) + "\n";
}

}  // namespace emberline
