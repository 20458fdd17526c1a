#pragma once
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/history/line_map.h"
#include "core/history/outline.h"

namespace emberline {

/// A function of a recorded text.
struct DeclaredFunction {
  std::string word;
  LineSpan lines;
};

/// How the lines of a recorded text lead to the lines of one current text. It is a `LineMap` that
/// knows about functions: when one has left the file, none of its lines stays behind, not even a
/// `}` that looks like another function's. Nor does a line that was deleted from one function turn
/// up in another, just because that has gained a line like it.
class Route {
 public:
  /// From a file's recorded text to its text today. `path` tells the language.
  Route(std::string_view recorded, std::string_view current, std::string_view path);

  /// From one function of `recorded` to the same function in another file. The result is absent
  /// unless `other` declares its name with at least half of its lines.
  static std::optional<Route> of_function(std::string_view recorded,
                                          const DeclaredFunction& function, std::string_view other,
                                          const Outline& other_outline);

  /// The current line for a recorded one. Its number is 0 if the line is not in the current text.
  LineMap::Target to(std::int32_t line) const;
  /// The current line above which a line that is gone used to stand.
  std::int32_t place_of_removed(std::int32_t line) const;
  /// Whether the route is for this recorded line at all.
  bool covers(std::int32_t line) const { return covered_.contains(line); }
  bool differs() const { return map_.differs(); }
  /// Whether at least half of the recorded code is there, so that this is the same file.
  bool keeps_most() const { return keeps_most_; }

  /// The functions that the current text no longer has.
  const std::vector<DeclaredFunction>& departed() const { return departed_; }
  /// The innermost of them that holds the line, or null.
  const DeclaredFunction* departed_at(std::int32_t line) const;

 private:
  Route(LineMap map, LineSpan covered, std::int32_t first_target)
      : map_(std::move(map)), covered_(covered), first_target_(first_target) {}

  std::vector<std::int32_t> find_strays(const Outline& before, const Outline& after) const;
  std::set<std::int32_t> find_survivors(const Outline& before, LineSpan lines) const;

  LineMap map_;
  /// The map is between these recorded lines and the current lines from `first_target_` on.
  LineSpan covered_;
  std::int32_t first_target_ = 1;
  bool keeps_most_ = true;
  std::vector<DeclaredFunction> departed_;
  /// The lines of those functions that are still there.
  std::set<std::int32_t> survivors_;
  /// The lines that only look like a line of another function.
  std::set<std::int32_t> strays_;
};

}  // namespace emberline
