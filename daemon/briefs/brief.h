#pragma once
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace emberline {

/// A short report in paragraphs and tables, which can be written as plain text or as Markdown. Its
/// strings are given unescaped, and stay text in either form.
class Brief {
 public:
  struct Column {
    /// Figures are aligned to the right. Code, such as a name or a path, is never escaped in text.
    enum Kind { figure, words, code };
    std::string title;
    Kind kind = figure;
  };
  struct Row {
    std::vector<std::string> cells;
    /// If the text is too long, the rows that matter least go first, and among equals the last.
    std::int64_t importance = 0;
  };
  struct Table {
    std::string title;
    std::vector<Column> columns;
    std::vector<Row> rows;
    /// How many more rows there are, and how to get them.
    std::size_t left_out = 0;
    std::string how_to_get_more;
  };

  /// These ignore an empty paragraph and a table without rows. A column without any text is left
  /// out.
  void add(std::string paragraph);
  void add(Table table);
  /// Adds a paragraph to the end, once, such as one that explains a mark.
  void note(const std::string& paragraph);

  /// With a limit, rows and then paragraphs are left out until the text has fewer bytes than that,
  /// and the text says so.
  std::string text(std::size_t limit = SIZE_MAX) const;
  std::string markdown() const;

 private:
  using Block = std::variant<std::string, Table>;
  std::vector<Block> all_blocks() const;

  std::vector<Block> blocks_;
  std::vector<std::string> notes_;
};

/// `printable`, and also harmless in the log of a CI service. GitHub Actions obeys a line that
/// starts with `::` or has `##[` in it.
std::string inert_line(std::string_view text);

}  // namespace emberline
