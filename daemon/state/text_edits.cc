#include "daemon/state/text_edits.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/io/text_file.h"

namespace emberline {
namespace {

/// A text in pieces, each of which knows how many lines it spans. A position is found by stepping
/// over whole pieces, and an edit rewrites only the pieces that it touches. A CR LF is never split
/// between two pieces, so each piece can be measured alone.
class PieceList {
 public:
  explicit PieceList(std::string_view text)
      : piece_size_(1 + static_cast<std::size_t>(std::sqrt(text.size()) / 2)), pieces_(cut(text)) {}

  void replace(const Range& range, std::string_view inserted) {
    const Offset start = find(range.start);
    const Offset end = std::max(start, find(range.end));
    std::size_t first = start.first;
    std::size_t last = end.first;
    std::string text = pieces_[first].text.substr(0, start.second);
    text.append(inserted).append(pieces_[last].text, end.second);
    // The edit may have brought a CR and an LF together.
    if (first > 0 && (text.empty() || text.front() == '\n')) text.insert(0, pieces_[--first].text);
    if (last + 1 < pieces_.size() && text.ends_with('\r')) text += pieces_[++last].text;

    std::vector<Piece> fresh = cut(text);
    const auto old = pieces_.begin() + static_cast<std::ptrdiff_t>(first);
    if (fresh.size() == last - first + 1) {
      std::ranges::move(fresh, old);
    } else {
      pieces_.insert(pieces_.erase(old, old + static_cast<std::ptrdiff_t>(last - first + 1)),
                     std::make_move_iterator(fresh.begin()), std::make_move_iterator(fresh.end()));
    }
  }

  std::string joined() const {
    std::string text;
    for (const Piece& piece : pieces_) text += piece.text;
    return text;
  }

 private:
  struct Piece {
    std::string text;
    /// Where the piece would end if it started at line 0, character 0.
    Position extent;
  };
  /// The index of a piece, and a byte within it.
  using Offset = std::pair<std::size_t, std::size_t>;

  /// Gives at least one piece. They are up to twice the usual size, so that most edits turn one
  /// piece into one piece.
  std::vector<Piece> cut(std::string_view text) const {
    std::vector<Piece> pieces;
    do {
      std::size_t size = text.size() <= 2 * piece_size_ ? text.size() : piece_size_;
      if (size > 0 && text.substr(size - 1).starts_with("\r\n")) ++size;
      const std::vector<std::string_view> lines = split_lines(text.substr(0, size));
      pieces.push_back(
          {std::string(text.substr(0, size)),
           {static_cast<std::uint32_t>(lines.size() - 1), utf16_length(lines.back())}});
      text.remove_prefix(size);
    } while (!text.empty());
    return pieces;
  }

  Offset find(const Position& wanted) const {
    std::size_t index = 0;
    Position start;
    for (; index + 1 < pieces_.size(); ++index) {
      const Position& extent = pieces_[index].extent;
      const Position end{start.line + extent.line,
                         extent.character + (extent.line == 0 ? start.character : 0)};
      if (std::pair(end.line, end.character) > std::pair(wanted.line, wanted.character)) break;
      start = end;
    }
    const std::uint32_t line = wanted.line - start.line;
    const std::uint32_t character = wanted.character - (line == 0 ? start.character : 0);
    return {index, offset_of(pieces_[index].text, line, character)};
  }

  std::size_t piece_size_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::string apply_edits(std::string_view text, std::span<const ContentChange> edits) {
  PieceList pieces(text);
  for (const ContentChange& edit : edits) {
    if (edit.range) {
      pieces.replace(*edit.range, edit.text);
    } else {
      pieces = PieceList(edit.text);
    }
  }
  return pieces.joined();
}

}  // namespace emberline
