#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// Writes the pieces of a hover as Markdown, or as plain text for an editor that shows no Markdown.
/// Only `text` escapes. The other functions take pieces that are ready to show.
class HoverMarkup {
 public:
  /// A label, and then figures.
  using TableRow = std::vector<std::string>;

  explicit HoverMarkup(bool is_markdown) : is_markdown_(is_markdown) {}

  /// The value of LSP's `MarkupKind`.
  std::string kind() const { return is_markdown_ ? "markdown" : "plaintext"; }
  std::string text(std::string_view raw) const;
  std::string bold(const std::string& piece) const;
  std::string italic(const std::string& piece) const;
  /// Plain text has no links, and shows only `label`.
  std::string link(const std::string& label, const std::string& uri) const;
  /// The first row is the heading. All rows must have the same number of cells.
  std::string table(const std::vector<TableRow>& rows) const;

 private:
  bool is_markdown_;
};

}  // namespace emberline
