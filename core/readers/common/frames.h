#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/io/uri.h"
#include "core/model/symbol_builder.h"

// The one place that knows how frames are spelled (dialects.cc) and how threads and processes are
// written as frames (owners.cc). It also adds frames to a profile (frames.cc).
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
/// Like `intern_frame`, for a profiler that writes C++ names demangled, with their parameters. The
/// function gets the short name, and keeps the full text as its `system_name` so that other modes
/// of demangling can restore it.
Frame intern_demangled_frame(SymbolBuilder& symbols, const FrameText& text);
/// Returns the location of a frame that a native tool printed, whose name may be of any language. A
/// C++ name is shortened as by `intern_demangled_frame`. Those of Swift and Objective-C stay whole.
LocationId intern_native_location(SymbolBuilder& symbols, FrameText text, MappingId mapping);
/// Returns the location that consists of this one frame.
LocationId intern_location(SymbolBuilder& symbols, const FrameText& text,
                           MappingId mapping = MappingId::none, std::uint64_t address = 0);

/// Parses text such as `0x7f12`.
std::optional<std::uint64_t> parse_address(std::string_view text);
/// Converts a line or column number. Returns 0 (unknown) if it is missing, negative or too large.
std::int32_t line_number(std::optional<std::int64_t> number);
/// Removes a suffix like `:12` from `text` and returns the number. Leaves other text alone.
std::optional<std::int32_t> take_line(std::string_view& text);
/// Returns the position of the `(` that matches a `)` at the end of `text`, or `npos`.
std::size_t last_group(std::string_view text);

/// Guesses a class's source file: `java/util/Map.java` for `java/util/Map$Entry` or
/// `java.util.Map$Entry`. Returns an empty string for a generated class such as `$Proxy7`.
std::string java_source_path(std::string_view class_name);

/// Where a frame's text comes from, which decides the spellings that it may have.
enum class FrameOrigin : std::uint8_t {
  /// A frame of folded stacks, which may have any spelling.
  folded = 1,
  /// A symbol's name, as perf prints it. Only the spellings of JIT compilers apply.
  symbol = 2,
  /// Free text, such as the name of a trace's span or of a speedscope frame without a file. It is
  /// taken apart only if it holds a path and a line, so `connect (db.example.com:5432)` stays
  /// whole.
  title = 4,
};

/// The ways in which writers put a name, a file and a line into one text. The table in dialects.cc
/// has an example of each, and says who writes it.
enum class Spelling : std::uint8_t {
  plain,
  v8_code,
  python_trampoline,
  dotnet_tier,
  java_descriptor,
  java_stack_trace,
  java_declaration,
  place_dash_name,
  name_paren_place,
  name_dash_place,
  file_name_line,
  name_file_line,
  name_space_place,
  java_slashed,
  java_dotted,
};

struct SpelledFrame {
  FrameText frame;
  Spelling spelling = Spelling::plain;
};

/// Takes a frame's text apart into name, file and line. Text in no known spelling is all name.
///
///     parse_frame_text("run (/app/a.py:12)", FrameOrigin::title).frame   // run, /app/a.py, line
///     12
///
/// A number becomes `start_line` if the spelling always gives the function's start, and otherwise
/// `line`. A caller that knows that its writer gives starts calls `mark_line_as_start`. The name
/// may be empty, so pass all frames of an input to `tell_functions_apart` afterwards.
///
/// A caller that knows its writer's spelling passes it as `expected`. That spelling is then tried
/// first and needs no further evidence: `script:main:3` has a file, though `script` is not like
/// one.
///
/// Mangled and half-demangled names stay as they are, since loading demangles every format's names.
SpelledFrame parse_frame_text(std::string_view text, FrameOrigin origin,
                              Spelling expected = Spelling::plain);

/// Records that the frame's line and column are where its function starts. `line` stays, so that
/// the function's cost is shown there; the profile's `line_quality` must then be `function_start`.
void mark_line_as_start(FrameText& frame);

/// Parses `name (url:line:column)`, `name(url:line:column)` or `url:line:column`, which is how
/// JavaScript engines other than V8 name a function. The position is the function's start.
std::optional<FrameText> parse_script_function(std::string_view text);

/// Renames functions that would otherwise be shown as one, since a function is known by its name
/// and file. Anonymous functions, and functions that share a name in one file, get their start
/// line: `(anonymous):28`, `__init__:12`. If that is shared too, the column is added. An empty name
/// becomes `(anonymous)`. Only functions within `frames` are compared.
void tell_functions_apart(std::span<FrameText> frames);

/// Does the work of `tell_functions_apart` for a reader that adds frames as it meets them, and so
/// cannot know yet whether a function has a namesake.
class Namesakes {
 public:
  /// Like `intern_frame`, but a function whose start is known gets a provisional name.
  Frame intern(SymbolBuilder& symbols, FrameText text);
  /// Gives those functions their final names. No function may be added afterwards.
  void tell_apart(SymbolBuilder& symbols);

 private:
  std::map<FunctionId, FrameText> functions_;
};

/// The thread or process that a sample belongs to. Some profilers write it as a root frame.
struct Owner {
  bool is_process = false;
  std::string_view name;
  std::string_view id;
  /// The profiler that spells an owner in this way.
  std::string_view writer;
};
/// Parses a root frame such as `thread (8): Main` or `[main tid=8]`; owners.cc has the table of
/// forms. Returns nothing for an ordinary frame. The name and the id point into `frame`.
std::optional<Owner> parse_owner(std::string_view frame);

}  // namespace emberline
