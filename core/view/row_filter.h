#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <boost/describe/enum.hpp>

namespace emberline {

/// Picks the frames that have each of the parts that are set. Text is compared whole and only with
/// the same part, so a name never matches a file. An empty text or a 0 picks the frames that lack
/// the part.
struct ExactRow {
  /// The function's name.
  std::optional<std::string> name;
  /// The recorded path of the function's file.
  std::optional<std::string> defined_in;
  /// The recorded path of the file that the frame's line is in.
  std::optional<std::string> file;
  std::optional<std::int32_t> line;
  std::optional<std::int32_t> column;
  /// In hexadecimal, such as `0x4a10`.
  std::optional<std::string> address;
  std::optional<std::string> binary;
  std::optional<std::int32_t> start_line;

  bool operator==(const ExactRow&) const = default;
};

/// Calls `visit(name, part)` for each part of an `ExactRow`.
template <class Row, class Visit>
void for_each_part(Row& row, Visit visit) {
  visit("name", row.name);
  visit("defined_in", row.defined_in);
  visit("file", row.file);
  visit("line", row.line);
  visit("column", row.column);
  visit("address", row.address);
  visit("binary", row.binary);
  visit("start_line", row.start_line);
}

/// These do to a row what the fields of `View` with the same names do to a pattern's matches.
BOOST_DEFINE_ENUM_CLASS(RowAction, focus, ignore, hide, show_from, collapse)

struct RowFilter {
  RowAction action = RowAction::focus;
  ExactRow row;

  bool operator==(const RowFilter&) const = default;
};

/// Returns the filter as the command line takes it: `ignore name="operator new" line=12`. Different
/// filters give different text.
std::string row_filter_text(const RowFilter& filter);
/// The reverse of `row_filter_text`. Throws if the text is not of that form.
RowFilter parse_row_filter(std::string_view text);

}  // namespace emberline
