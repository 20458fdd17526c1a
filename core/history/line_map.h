#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

namespace emberline {

/// Where the lines of a file's text went in a later text. It knows only the two texts, so typing,
/// undo, a formatter and a change of branch are all one case. Lines count from 1.
class LineMap {
 public:
  LineMap(std::string_view baseline, std::string_view current);

  /// 0 for a line that was deleted, or that the baseline does not have. Lines that a formatter
  /// joined share one.
  std::int32_t current(std::int32_t line) const { return has(line) ? at(line).line : 0; }
  /// Whether the line's code was changed. White space and line breaks do not count.
  bool is_edited(std::int32_t line) const { return has(line) && at(line).edited; }
  /// The same as `current`, but for a deleted line it is the place where that was.
  std::int32_t nearest(std::int32_t line) const;

  bool has(std::int32_t line) const {
    return line >= 1 && static_cast<std::size_t>(line) <= targets_.size();
  }
  /// Whether any line was edited, moved, added or deleted.
  bool differs() const { return differs_; }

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
