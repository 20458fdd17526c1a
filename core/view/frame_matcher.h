#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/model/profile.h"

namespace emberline {

/// Tests frames against a regular expression, which runs only once for each distinct string. It
/// remembers results, so it is not thread-safe.
class FrameMatcher {
 public:
  /// Throws if the pattern is invalid. `field` names the request's field for that error.
  FrameMatcher(const Symbols& symbols, const std::string& pattern, const std::string& field)
      : symbols_(symbols), regex_(pattern, field), known_(symbols.strings.size()) {}

  /// Whether the frame's function name or file matches. A frame without symbols never matches.
  bool frame(FrameId id) {
    const Frame& frame = symbols_.frames[id];
    const Function& function = symbols_.functions[frame.function];
    return frame.function != FunctionId::unknown &&
           (text(function.name) || text(frame.file) || text(function.file));
  }
  /// Whether the path of the location's binary matches.
  bool mapping(const Location& location) {
    return location.mapping != MappingId::none && text(symbols_.mappings[location.mapping].file);
  }
  /// Whether the location's binary or any of its frames matches.
  bool location(const Location& location) {
    for (const FrameId id : location.frames) {
      if (frame(id)) return true;
    }
    return mapping(location);
  }
  bool text(StringId id) {
    if (known_[id] == Answer::unknown) {
      known_[id] = regex_.found_in(symbols_.strings[id]) ? Answer::yes : Answer::no;
      matched_ |= known_[id] == Answer::yes;
    }
    return known_[id] == Answer::yes;
  }

  /// Whether anything has matched so far.
  bool matched() const { return matched_; }

 private:
  enum class Answer : std::uint8_t { unknown, no, yes };
  const Symbols& symbols_;
  Regex regex_;
  Column<StringId, Answer> known_;
  bool matched_ = false;
};

/// The warning for a filter that had no effect, which is usually a typing mistake.
inline std::string matched_nothing(std::string_view filter) {
  return "the filter " + quoted_excerpt(filter) + " matched nothing";
}

}  // namespace emberline
