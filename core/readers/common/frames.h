#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/io/uri.h"
#include "core/model/symbol_builder.h"

// Parses the ways of writing a frame that several formats share, and adds frames to a profile.
namespace emberline {

/// A frame as plain text, before it is added to the profile's tables. Lines and columns count from
/// 1, and 0 means unknown.
struct FrameText {
  std::string name;
  std::string file;
  std::int32_t line = 0;
  std::int32_t column = 0;
  /// Where the function starts, as opposed to where it was running.
  std::int32_t start_line = 0;
  std::int32_t start_column = 0;
  /// Bits of `FrameFlag`.
  std::uint8_t flags = 0;
};

/// Adds the frame's strings and function to `symbols`. An empty name gives `FunctionId::unknown`. A
/// mangled name is also stored as the `system_name`, so that the load demangles it.
Frame intern_frame(SymbolBuilder& symbols, const FrameText& text);
/// Returns the location that consists of this one frame.
LocationId intern_location(SymbolBuilder& symbols, const FrameText& text,
                           MappingId mapping = MappingId::none, std::uint64_t address = 0);

/// Converts a line or column number. Returns 0 (unknown) if it is missing, negative or too large.
std::int32_t line_number(std::optional<std::int64_t> number);
/// Removes a suffix like `:12` from `text` and returns the number. Leaves other text alone.
std::optional<std::int32_t> take_line(std::string_view& text);
/// Returns the position of the `(` that matches a `)` at the end of `text`, or `npos`.
std::size_t last_group(std::string_view text);

/// Guesses a class's source file: `java/util/Map.java` for `java/util/Map$Entry` or
/// `java.util.Map$Entry`. Returns an empty string for a generated class such as `$Proxy7`.
std::string java_source_path(std::string_view class_name);

/// Parses a symbol that a runtime wrote to perf's map file: Node's `JS:*name /app/a.js:3:9` or
/// Python's `py::name:/app/a.py`. Returns nothing for any other symbol.
std::optional<FrameText> parse_jit_symbol(std::string_view symbol);

/// Parses `name (url:line:column)`, `name(url:line:column)` or `url:line:column`, which is how
/// JavaScript engines other than V8 name a function. The position is the function's start.
std::optional<FrameText> parse_script_function(std::string_view text);

/// Renames functions that would otherwise be shown as one, since a function is known by its name
/// and file. Anonymous functions, and functions that share a name in one file, get their start
/// line: `(anonymous):28`, `__init__:12`. If that is shared too, the column is added. An empty name
/// becomes `(anonymous)`. Only functions within `frames` are compared.
void tell_functions_apart(std::span<FrameText> frames);

/// The thread or process that a sample belongs to. Some profilers write it as a root frame.
struct Owner {
  bool is_process = false;
  std::string_view name;
  std::string_view id;
};
/// Returns nothing for an ordinary frame. The result points into `frame`. The forms are:
///
///     process 7:"python app.py"    thread (8): Main    py-spy
///     [main tid=8]                                     async-profiler
///     Process64 app (7) Args: -v   Thread (8) CPU=5ms  PerfView
std::optional<Owner> parse_owner(std::string_view frame);

}  // namespace emberline
