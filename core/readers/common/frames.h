#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/io/uri.h"
#include "core/model/symbol_builder.h"

// What the text of a frame means, where several formats agree.
namespace emberline {

/// A frame, before it is interned.
struct FrameText {
  std::string name;
  std::string file;
  std::int32_t line = 0;
  std::int32_t column = 0;
  /// Where the function starts.
  std::int32_t start_line = 0;
  std::int32_t start_column = 0;
  std::uint8_t flags = 0;
};

/// A mangled name becomes the `system_name` too, so that the load demangles it.
Frame intern_frame(SymbolBuilder& symbols, const FrameText& text);
LocationId intern_location(SymbolBuilder& symbols, const FrameText& text,
                           MappingId mapping = MappingId::none, std::uint64_t address = 0);

/// A line or column number; 0 for what cannot be one.
std::int32_t line_number(std::optional<std::int64_t> number);
/// Removes `:12` from the end of `text`, and returns the number.
std::optional<std::int32_t> take_line(std::string_view& text);
/// Where the `(` is that matches a `)` at the end of `text`; `npos` if there is none.
std::size_t last_group(std::string_view text);

/// `java/util/Map.java` for `java/util/Map$Entry` or `java.util.Map$Entry`.
std::string java_source_path(std::string_view class_name);

/// What a JIT compiler tells perf: Node's `JS:*name /app/a.js:3:9`, Python's `py::name:/app/a.py`.
std::optional<FrameText> parse_jit_symbol(std::string_view symbol);

/// `name (url:line:column)`, `name(url:line:column)` or `url:line:column`, which is how JavaScript
/// engines other than V8 say where a function starts.
std::optional<FrameText> parse_script_function(std::string_view text);

/// A function is known by its name and file, so this adds the position to anonymous functions, as
/// in `(anonymous):28`, and to namesakes in one file.
void tell_functions_apart(std::span<FrameText> frames);

/// A root frame that stands for a thread or a process, from py-spy, async-profiler or PerfView.
struct Owner {
  bool is_process = false;
  std::string_view name;
  std::string_view id;
};
std::optional<Owner> parse_owner(std::string_view frame);

}  // namespace emberline
