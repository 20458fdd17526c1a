#include "core/readers/common/frames.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/io/decimal.h"

namespace emberline {
namespace {

/// Recognises Itanium C++ (`_Z`), Rust (`_R`) and MSVC (`?f@@`) names. macOS adds an underscore.
bool is_mangled(std::string_view name) {
  if (name.starts_with("__Z") || name.starts_with("__R")) name.remove_prefix(1);
  return name.starts_with("_Z") || name.starts_with("_R") ||
         (name.starts_with('?') && name.find('@') != npos);
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

/// Sets the frame's file and start from `url:line` or `url:line:column`. Returns false if `place`
/// has no line.
bool set_start(FrameText& frame, std::string_view place) {
  const std::optional<std::int32_t> last = take_line(place);
  if (!last) return false;
  const std::optional<std::int32_t> line = take_line(place);
  frame.start_line = line.value_or(*last);
  frame.start_column = line ? *last : 0;
  // Firefox writes `loader.js -> script.js` for a script that another one loaded.
  if (const std::size_t arrow = place.rfind(" -> "); arrow != npos) place.remove_prefix(arrow + 4);
  frame.file = uri_to_path_text(place);
  return true;
}

bool is_anonymous(std::string_view name) {
  constexpr std::array kNames{"",          "(anonymous)", "(anonymous function)", "<lambda>",
                              "<genexpr>", "<listcomp>",  "<dictcomp>",           "<setcomp>"};
  return std::ranges::find(kNames, name) != kNames.end();
}

/// Removes an id like `(123)` from the start of `text`, and returns it without the parentheses.
std::optional<std::string_view> take_id(std::string_view& text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == npos || !is_digit(text[1])) return std::nullopt;
  const std::string_view id = text.substr(1, close - 1);
  text.remove_prefix(close + 1);
  return id;
}

/// Parses what follows the word "thread": `(8)`, `(8): name` or `(8) CPU=5ms (name)`.
std::optional<Owner> parse_thread(std::string_view text) {
  const std::optional<std::string_view> id = take_id(text);
  if (!id) return std::nullopt;
  if (take_prefix(text, ": ")) return Owner{.name = text, .id = *id};
  if (text.starts_with(" CPU=")) text.remove_prefix(std::min(text.find(' ', 1), text.size()));
  const bool named = take_prefix(text, " (") && text.ends_with(')');
  return Owner{.name = named ? text.substr(0, text.size() - 1) : "", .id = *id};
}

}  // namespace

Frame intern_frame(SymbolBuilder& symbols, const FrameText& text) {
  const StringId name = symbols.string(text.name);
  const StringId file = symbols.string(text.file);
  const FunctionId function =
      name == StringId::empty
          ? FunctionId::unknown
          : symbols.function({.name = name,
                              .file = file,
                              .start_line = text.start_line,
                              .system_name = is_mangled(text.name) ? name : StringId::empty});
  return {function, file, text.line, text.column, text.flags};
}

LocationId intern_location(SymbolBuilder& symbols, const FrameText& text, MappingId mapping,
                           std::uint64_t address) {
  const Frame frame = intern_frame(symbols, text);
  return symbols.location({&frame, 1}, mapping, address);
}

std::int32_t line_number(std::optional<std::int64_t> number) {
  return number && *number > 0 && *number < INT32_MAX ? static_cast<std::int32_t>(*number) : 0;
}

std::optional<std::int32_t> take_line(std::string_view& text) {
  const std::size_t colon = text.find_last_not_of("0123456789");
  if (colon == npos || colon + 1 == text.size() || text[colon] != ':') return std::nullopt;
  const std::int32_t line = line_number(parse_integer(text.substr(colon + 1)));
  text = text.substr(0, colon);
  return line;
}

std::size_t last_group(std::string_view text) {
  if (!text.ends_with(')')) return npos;
  std::size_t depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    if (text[at] == ')') ++depth;
    if (text[at] == '(' && --depth == 0) return at;
  }
  return npos;
}

std::string java_source_path(std::string_view class_name) {
  // Nested classes and lambdas are in the outer class's file. A proxy class's name starts with `$`,
  // which leaves no name, and indeed it has no source file.
  std::string path(class_name.substr(0, class_name.find_first_of("$+")));
  std::ranges::replace(path, '.', '/');
  return base_name(path).empty() ? "" : path + ".java";
}

std::optional<FrameText> parse_jit_symbol(std::string_view symbol) {
  if (take_prefix(symbol, "py::")) {
    const std::size_t colon = symbol.find(':');
    if (colon == npos) return std::nullopt;
    return FrameText{std::string(symbol.substr(0, colon)), std::string(symbol.substr(colon + 1))};
  }
  if (!take_prefix(symbol, "JS:") && !take_prefix(symbol, "LazyCompile:") &&
      !take_prefix(symbol, "InterpretedFunction:") && !take_prefix(symbol, "Function:")) {
    return std::nullopt;
  }
  // V8 marks which compiler made the code, as in `*f` and `~f`. Keeping the mark would split one
  // function into several.
  symbol.remove_prefix(std::min(symbol.find_first_not_of("*~^+'"), symbol.size()));
  // Names and paths can both contain spaces, so prefer the space before an absolute path.
  const std::size_t space = std::min(symbol.find(" /"), symbol.rfind(' '));
  FrameText frame{std::string(symbol.substr(0, space))};
  if (space == npos || !set_start(frame, symbol.substr(space + 1))) return std::nullopt;
  tell_functions_apart({&frame, 1});
  return frame;
}

std::optional<FrameText> parse_script_function(std::string_view text) {
  FrameText frame;
  if (const std::size_t open = last_group(text); open != npos) {
    frame.name = trim(text.substr(0, open));
    text = text.substr(open + 1, text.size() - open - 2);
  } else if (text.find("://") >= text.find(' ')) {
    return std::nullopt;
  }
  return set_start(frame, text) ? std::optional(frame) : std::nullopt;
}

void tell_functions_apart(std::span<FrameText> frames) {
  using Start = std::pair<std::int32_t, std::int32_t>;
  std::map<std::pair<std::string, std::string>, std::set<Start>> starts;
  for (FrameText& frame : frames) {
    if (frame.name.empty()) frame.name = "(anonymous)";
    if (frame.start_line == 0) continue;
    starts[{frame.name, frame.file}].emplace(frame.start_line, frame.start_column);
  }
  for (FrameText& frame : frames) {
    if (frame.start_line == 0) continue;
    const std::set<Start>& namesakes = starts[{frame.name, frame.file}];
    if (namesakes.size() == 1 && !is_anonymous(frame.name)) continue;
    // Add the column only if another function of this name starts on the same line.
    const auto second = std::next(namesakes.lower_bound({frame.start_line, 0}));
    frame.name += ":" + std::to_string(frame.start_line);
    if (second != namesakes.end() && second->first == frame.start_line) {
      frame.name += ":" + std::to_string(frame.start_column);
    }
  }
}

std::optional<Owner> parse_owner(std::string_view frame) {
  if (take_prefix(frame, "thread ") || take_prefix(frame, "Thread ")) return parse_thread(frame);
  if (take_prefix(frame, "process ")) {
    const std::size_t colon = frame.find(":\"");
    if (!is_digits(frame.substr(0, colon))) return std::nullopt;
    std::string_view command = colon == npos ? "" : frame.substr(colon + 2);
    if (command.ends_with('"')) command.remove_suffix(1);
    return Owner{true, command, frame.substr(0, colon)};
  }
  if (take_prefix(frame, "Process64 ") || take_prefix(frame, "Process32 ") ||
      take_prefix(frame, "Process ")) {
    frame = frame.substr(0, frame.find(" Args:"));
    const std::size_t open = frame.find(" (");
    std::string_view rest = open == npos ? "" : frame.substr(open + 1);
    const std::optional<std::string_view> id = take_id(rest);
    return id ? std::optional(Owner{true, frame.substr(0, open), *id}) : std::nullopt;
  }
  const std::size_t tid = frame.rfind("tid=");
  if (!frame.starts_with('[') || !frame.ends_with(']') || tid == npos) return std::nullopt;
  return Owner{false, trim(frame.substr(1, tid - 1)),
               frame.substr(tid + 4, frame.size() - tid - 5)};
}

}  // namespace emberline
