#include "core/readers/common/frames.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/symbols/names.h"

namespace emberline {
namespace {

/// Recognises Itanium C++ (`_Z`), Rust (`_R`) and MSVC (`?f@@`) names. macOS adds an underscore.
bool is_mangled(std::string_view name) {
  if (name.starts_with("__Z") || name.starts_with("__R")) name.remove_prefix(1);
  return name.starts_with("_Z") || name.starts_with("_R") ||
         (name.starts_with('?') && name.find('@') != npos);
}

bool is_anonymous(std::string_view name) {
  constexpr std::array kNames{"",          "(anonymous)", "(anonymous function)", "<lambda>",
                              "<genexpr>", "<listcomp>",  "<dictcomp>",           "<setcomp>"};
  return std::ranges::find(kNames, name) != kNames.end();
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

Frame intern_demangled_frame(SymbolBuilder& symbols, const FrameText& text) {
  const std::string simple = without_signature(text.name);
  if (simple == text.name) return intern_frame(symbols, text);
  const StringId file = symbols.string(text.file);
  return {symbols.function({symbols.string(simple), file, 0, symbols.string(text.name)}), file,
          text.line, text.column, text.flags};
}

LocationId intern_location(SymbolBuilder& symbols, const FrameText& text, MappingId mapping,
                           std::uint64_t address) {
  const Frame frame = intern_frame(symbols, text);
  return symbols.location({&frame, 1}, mapping, address);
}

LocationId intern_native_location(SymbolBuilder& symbols, FrameText text, MappingId mapping) {
  // LLVM numbers the copies that it makes of a Rust function, as in `f (.llvm.7886)`.
  text.name.resize(std::min(text.name.find(" (.llvm."), text.name.size()));
  const std::string_view name = text.name;
  const bool has_parameters = name.ends_with(')') || name.ends_with(") const");
  const bool may_be_swift = name.find_first_of(".:#") != npos || name.find(" for ") != npos;
  const bool is_cpp = has_parameters && (name.find("::") != npos || !may_be_swift);
  const Frame frame = is_cpp ? intern_demangled_frame(symbols, text) : intern_frame(symbols, text);
  return symbols.location({&frame, 1}, mapping);
}

std::optional<std::uint64_t> parse_address(std::string_view text) {
  return text.starts_with("0x") ? parse_integer<std::uint64_t>(text.substr(2), 16) : std::nullopt;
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

void mark_line_as_start(FrameText& frame) {
  if (frame.line == 0) return;
  frame.start_line = frame.line;
  frame.start_column = std::exchange(frame.column, 0);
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

Frame Namesakes::intern(SymbolBuilder& symbols, FrameText text) {
  if (text.start_line == 0) return intern_frame(symbols, text);
  // A function's identity includes its start line already, but not its column.
  FrameText provisional = text;
  provisional.name += ":" + std::to_string(text.start_column);
  const Frame frame = intern_frame(symbols, provisional);
  functions_[frame.function] = std::move(text);
  return frame;
}

void Namesakes::tell_apart(SymbolBuilder& symbols) {
  std::vector<FrameText> texts;
  texts.reserve(functions_.size());
  for (auto& [function, text] : functions_) texts.push_back(std::move(text));
  tell_functions_apart(texts);
  auto named = texts.begin();
  for (const auto& [function, text] : functions_) symbols.rename(function, named++->name);
  functions_.clear();
}

}  // namespace emberline
