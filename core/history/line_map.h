#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

namespace emberline {

/// Maps each line of a source file's recorded text to its line in the current text, so that a cost
/// stays beside its code while the file is edited. The map is made from the two texts alone, so
/// typing, undo, a formatter and a change of branch all work alike. Lines count from 1.
///
///     recorded text             current text              current()  is_edited()
///     1  int sum = 0;           1  // Adds the items.     1 -> 2     false
///     2  log("start");          2  int sum = 0;           2 -> 0     false
///     3  for (x : items) {      3  for (x : items) {      3 -> 3     false
///     4    sum += x;            4    sum += 2 * x;        4 -> 4     true
///     5  }                      5  }                      5 -> 5     false
///
/// A line is also followed when it is moved, indented, split or joined. A LineMap is immutable and
/// keeps no reference to either text.
class LineMap {
 public:
  LineMap(std::string_view recorded, std::string_view current);

  /// Returns the line of the current text that the recorded `line` became, or 0 if the line was
  /// deleted or is out of range. Lines that a formatter joined all map to the joined line, and a
  /// line that was split maps to its first piece.
  std::int32_t current(std::int32_t line) const { return has(line) ? at(line).line : 0; }
  /// Whether the line's code was changed, so that its cost may be out of date. Changes to white
  /// space and line breaks do not count. It is also true where the match is only a guess.
  bool is_edited(std::int32_t line) const { return has(line) && at(line).edited; }

  /// Whether the recorded text has a line with this number.
  bool has(std::int32_t line) const {
    return line >= 1 && static_cast<std::size_t>(line) <= targets_.size();
  }
  std::int32_t recorded_lines() const { return static_cast<std::int32_t>(targets_.size()); }
  std::int32_t current_lines() const { return current_lines_; }
  /// Whether any line was edited, moved, added or deleted. White space within a line is ignored.
  bool differs() const { return differs_; }

  /// What became of one recorded line. `line` is 0 if it was deleted.
  struct Target {
    std::int32_t line = 0;
    bool edited = false;
  };

 private:
  const Target& at(std::int32_t line) const { return targets_[static_cast<std::size_t>(line - 1)]; }

  std::vector<Target> targets_;
  std::int32_t current_lines_ = 0;
  bool differs_ = false;
};

}  // namespace emberline
