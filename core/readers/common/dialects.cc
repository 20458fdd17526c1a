#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/readers/common/affixes.h"
#include "core/readers/common/frames.h"
#include "core/symbols/brackets.h"

// How writers spell a frame as one text. To add a spelling, write a function that takes it apart
// and give it a row in `kDialects`. A "place" is `file`, `file:line` or `file:line:column`.
namespace emberline {
namespace {
namespace dialect {

using std::string_view;
using Parsed = std::optional<FrameText>;

bool has_source_extension(string_view file) {
  constexpr string_view kExtensions =
      " asm c cc cjs clj cmake cpp cr cs cu cxx d dart erl ex exs f f90 fs go groovy h hh hpp hs "
      "hxx inc java jl js jsx kt lua m mjs ml mm mts nim php pl pm py pyi pyw pyx r rake rb rs s "
      "scala sh svelte swift ts tsx vue zig ";
  const std::size_t dot = file.rfind('.');
  if (dot == npos || dot == 0 || file.size() - dot > 7) return false;
  return kExtensions.find(" " + to_lower(file.substr(dot + 1)) + " ") != npos;
}

/// Whether `file` is a runtime's name for code without a file, such as `<stdin>`.
bool is_pseudo_file(string_view file) { return file.starts_with('<') && file.ends_with('>'); }

/// Whether `text` is clearly a file, and not a function, a host or other words.
bool is_path(string_view text) {
  if (const std::size_t host = text.find("://"); host != npos) text.remove_prefix(host + 3);
  return is_pseudo_file(text) || find_any<'/', '\\'>(text) != npos || has_source_extension(text);
}

FrameText frame_at(string_view name, string_view place) {
  FrameText frame{std::string(name)};
  if (const std::optional<std::int32_t> last = take_line(place)) {
    const std::optional<std::int32_t> line = take_line(place);
    frame.line = line.value_or(*last);
    frame.column = line ? *last : 0;
  }
  // Firefox writes `loader.js -> script.js` for a script that another one loaded.
  if (const std::size_t arrow = place.rfind(" -> "); arrow != npos) place.remove_prefix(arrow + 4);
  frame.file = uri_to_path_text(place);
  return frame;
}

bool ends_in_line(string_view text) { return take_line(text).has_value(); }

/// Like `frame_at`, for a place that is the function's start. It must have a line.
Parsed function_at(string_view name, string_view place) {
  if (!ends_in_line(place)) return std::nullopt;
  FrameText frame = frame_at(name, place);
  mark_line_as_start(frame);
  frame.line = 0;
  return frame;
}

Parsed v8_code(string_view text) {
  constexpr std::array kTags{
      "JS:", "LazyCompile:", "InterpretedFunction:", "Function:", "Script:", "Eval:", "Baseline:"};
  if (std::ranges::none_of(kTags, [&](string_view tag) { return take_prefix(text, tag); }))
    return std::nullopt;
  // V8 marks which compiler made the code, as in `*f` and `~f`. Keeping the mark would split one
  // function into several.
  text.remove_prefix(std::min(text.find_first_not_of("*~^+'"), text.size()));
  // Names and paths can both contain spaces, so prefer the space before an absolute path.
  const std::size_t drive = text.find(":\\");
  const std::size_t space =
      std::min({text.find(" /"), text.find(" file://"), text.rfind(' ', drive)});
  return space == npos ? std::nullopt : function_at(text.substr(0, space), text.substr(space + 1));
}

Parsed python_trampoline(string_view text) {
  if (!take_prefix(text, "py::")) return std::nullopt;
  // A second `::` shows a C++ name in a namespace `py`.
  const std::size_t colon = text.find(':');
  if (colon == npos || text.substr(colon).starts_with("::")) return std::nullopt;
  return FrameText{std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
}

/// Drops the tier of .NET's compiler, which would split one method into several.
Parsed dotnet_tier(string_view text) {
  const std::size_t close = text.ends_with(']') ? text.rfind(")[") : npos;
  if (close == npos) return std::nullopt;
  const string_view tier = text.substr(close);
  const auto has = [&](string_view word) { return tier.find(word) != npos; };
  if (!has("Tier") && !has("Jitted") && !has("JIT") && !has("Optimized")) return std::nullopt;
  return FrameText{std::string(text.substr(0, close + 1))};
}

/// Whether `type` is like `java/util/Map$Entry` or `java.util.Map`: a path to a capitalised name.
bool is_java_class(string_view type) {
  const string_view outer = type.substr(0, type.find('$'));
  const string_view own = outer.substr(outer.find_last_of("/.") + 1);
  return !own.empty() && own[0] >= 'A' && own[0] <= 'Z' && outer[0] != '/' &&
         find_any<' ', ':', '<', '\\'>(outer) == npos &&
         (outer.find('/') == npos || outer.find('.') == npos);
}

/// Returns the class in `pkg/Class.method(…)` or `pkg.Class::method`, or an empty view.
string_view java_class_in(string_view method) {
  method = method.substr(0, method.find('('));
  const std::size_t colons = method.rfind("::");
  string_view type = method.substr(0, colons == npos ? method.rfind('.') : colons);
  if (type.size() == method.size()) return {};
  // Scripts that fold perf's output turn a descriptor's `;` into `:`.
  take_suffix(type, ":");
  return is_java_class(type) ? type : "";
}

/// Gives the method the name that it has in JFR: dotted, and without its signature.
Parsed java_descriptor(string_view text) {
  if (!take_prefix(text, "L")) return std::nullopt;
  const std::size_t end = find_any<';', ':'>(text);
  if (end == npos) return std::nullopt;
  const string_view type = text.substr(0, end);
  string_view method = text.substr(end + 1);
  // Once the `;` has become a `:`, only a package tells `Lexer:::f` from a descriptor.
  if (text[end] == ':' && (type.find('/') == npos || type[0] < 'a')) return std::nullopt;
  if (!take_prefix(method, "::") && !take_prefix(method, ".") && text[end] == ':')
    return std::nullopt;
  if (type.empty() || method.empty() || type.find(' ') != npos) return std::nullopt;
  std::string name(type);
  std::ranges::replace(name, '/', '.');
  return FrameText{name.append(".").append(method.substr(0, method.find('('))),
                   java_source_path(type)};
}

Parsed java_stack_trace(string_view text) {
  const std::size_t open = last_group(text);
  if (open == npos) return std::nullopt;
  const string_view place = text.substr(open + 1, text.size() - open - 2);
  const string_view type = ends_in_line(place) ? java_class_in(text) : "";
  if (type.empty() || text[open - 1] == ' ') return std::nullopt;
  FrameText frame = frame_at(text.substr(0, open), place);
  if (!has_source_extension(frame.file)) return std::nullopt;
  // The text has only the file's base name, and the package gives its folder.
  const std::string guess = java_source_path(type);
  if (base_name(frame.file) == frame.file) frame.file.insert(0, guess, 0, guess.rfind('/') + 1);
  return frame;
}

Parsed java_declaration(string_view text) {
  const std::size_t open = text.ends_with(')') ? text.find('(') : npos;
  const std::size_t space = open == npos ? npos : text.rfind(' ', open);
  if (space == npos || text.find("::") != npos) return std::nullopt;
  const string_view method = text.substr(space + 1, open - space - 1);
  const string_view type = java_class_in(method);
  if (type.find('.') == npos || type[0] < 'a') return std::nullopt;
  return FrameText{std::string(method), java_source_path(type)};
}

/// Keeps the name as written, and guesses the file from the class.
Parsed java_method(string_view text) {
  const std::int32_t line = take_line(text).value_or(0);
  const string_view type = java_class_in(text);
  if (type.empty()) return std::nullopt;
  return FrameText{std::string(text), java_source_path(type), line};
}

Parsed java_slashed(string_view text) {
  const bool slashed = text.find('/') < find_any<'$', '(', '.'>(text);
  return slashed ? java_method(text) : std::nullopt;
}

Parsed place_dash_name(string_view text) {
  const std::size_t dash = text.find(" - ");
  if (dash == npos || !ends_in_line(text.substr(0, dash))) return std::nullopt;
  return frame_at(text.substr(dash + 3), text.substr(0, dash));
}

/// Returns the frame if `place` has a line or is roughly like a file. That tells `f (app.py)` from
/// `f (anonymous namespace)`.
Parsed frame_if_place(string_view name, string_view place) {
  if (place == "(unknown)") return FrameText{std::string(name)};
  const bool like_file =
      find_any<'.', '/', '\\'>(place) != npos && place.find(", ") == npos && !place.ends_with('.');
  if (!like_file && !is_pseudo_file(place) && !ends_in_line(place)) return std::nullopt;
  FrameText frame = frame_at(name, place);
  if (frame.file == "(unknown)") frame.file.clear();
  return frame;
}

Parsed name_paren_place(string_view text) {
  const std::size_t open = last_group(text);
  if (open == npos || open < 2 || text[open - 1] != ' ') return std::nullopt;
  return frame_if_place(text.substr(0, open - 1), text.substr(open + 1, text.size() - open - 2));
}

Parsed name_dash_place(string_view text) {
  const std::size_t dash = text.find(" - ");
  if (dash == npos || dash == 0) return std::nullopt;
  return frame_if_place(text.substr(0, dash), text.substr(dash + 3));
}

/// Returns the position of the last colon that separates two fields, or `npos`. The colons of `::`,
/// of a drive (`C:\`) and of a URL (`file://`) do not.
std::size_t last_field_colon(string_view text) {
  for (std::size_t at = text.size(); at > 1 && (at = text.rfind(':', at - 1)) != npos && at > 0;) {
    const string_view after = text.substr(at + 1);
    const bool is_drive =
        after.starts_with('\\') || (after.starts_with('/') && at > 1 && text[at - 2] == ':');
    if (!after.empty() && after[0] != ':' && text[at - 1] != ':' && !is_drive &&
        !after.starts_with("//")) {
      return at;
    }
  }
  return npos;
}

Parsed file_name_line(string_view text) {
  // Python has no line for some instructions, and Pyflame's `-n` leaves all lines out.
  const std::optional<std::int32_t> line =
      take_suffix(text, ":-1") || take_suffix(text, ":None") ? 0 : take_line(text);
  const std::size_t colon = last_field_colon(text);
  if (colon == npos) return std::nullopt;
  const string_view file = text.substr(0, colon);
  const string_view name = text.substr(colon + 1);
  if (!line && (!file.ends_with(".py") || name.ends_with(')'))) return std::nullopt;
  if (is_digits(name) || find_any<'/', '\\'>(name) != npos) return std::nullopt;
  return FrameText{std::string(name), std::string(file), line.value_or(0)};
}

Parsed name_file_line(string_view text) {
  string_view fields = text;
  if (!take_line(fields)) return std::nullopt;
  const std::size_t colon = last_field_colon(fields);
  if (colon == npos) return std::nullopt;
  return frame_at(text.substr(0, colon), text.substr(colon + 1));
}

Parsed name_space_place(string_view text) {
  const std::size_t space = ends_in_line(text) ? std::min(text.find(" /"), text.rfind(' ')) : npos;
  if (space == npos || space == 0) return std::nullopt;
  return frame_at(text.substr(0, space), text.substr(space + 1));
}

constexpr unsigned kFolded = static_cast<unsigned>(FrameOrigin::folded);
constexpr unsigned kTitle = static_cast<unsigned>(FrameOrigin::title);
constexpr unsigned kAnywhere = kFolded | kTitle | static_cast<unsigned>(FrameOrigin::symbol);
/// Stands for a frame whose suffix says that a JIT compiler or an interpreter ran it.
constexpr unsigned kManaged = 8;

struct Row {
  Spelling spelling;
  /// The bits of the origins that may have this spelling.
  unsigned origins;
  Parsed (*parse)(string_view text);
  /// What the file must be like, if the spelling is so loose that other text has it by chance.
  bool (*is_file)(string_view file) = nullptr;
};

/// The first row that fits is used.
constexpr std::array kDialects{
    // JS:*parse /app/a.js:3:9                  node --perf-basic-prof
    Row{Spelling::v8_code, kAnywhere, v8_code},
    // py::parse:/app/a.py                      python -X perf
    Row{Spelling::python_trampoline, kAnywhere, python_trampoline},
    // void [App] Shop::Add(int32)[Tier1]       .NET with DOTNET_PerfMapEnabled
    Row{Spelling::dotnet_tier, kAnywhere, dotnet_tier},
    // Ljava/util/Map;::get                     perf-map-agent
    Row{Spelling::java_descriptor, kAnywhere, java_descriptor},
    // java.util.Map.get(Map.java:12)           converters of Java's thread dumps
    Row{Spelling::java_stack_trace, kFolded | kTitle, java_stack_trace},
    // int java.util.Map.size()                 jcmd Compiler.perfmap, perf's JVMTI agent
    Row{Spelling::java_declaration, kAnywhere, java_declaration},
    // app.py:12 - parse                        Pyroscope's agents
    Row{Spelling::place_dash_name, kFolded | kTitle, place_dash_name, is_path},
    // parse (app.py:12)                        py-spy, VizTracer, Emberline's export
    Row{Spelling::name_paren_place, kFolded | kTitle, name_paren_place},
    // block in run - app.rb:12                 rbspy
    Row{Spelling::name_dash_place, kFolded | kTitle, name_dash_place},
    // app.py:parse:12                          Austin, Pyflame, Python's profiling.sampling
    Row{Spelling::file_name_line, kFolded | kTitle, file_name_line, is_path},
    // app::parse:src/app.rs:12                 tracing-flame, stackcollapse-perf.pl --srcline
    Row{Spelling::name_file_line, kFolded | kTitle, name_file_line, is_path},
    // parse /app/a.js:12                       yappi, converters of V8's profiles
    Row{Spelling::name_space_place, kFolded | kTitle, name_space_place, has_source_extension},
    // java/util/Map.get:12                     async-profiler
    Row{Spelling::java_slashed, kFolded | kManaged, java_slashed},
    // java.util.Map.get:12_[j]                 async-profiler --dot; other languages have no suffix
    Row{Spelling::java_dotted, kManaged, java_method},
};

/// Removes a suffix like `_[j]` and returns its letter, or 0. It gives the kind of code: `k`
/// kernel, `i` inlined, `j` compiled by a JIT, `0` interpreted, `1` compiled by Java's C1, and `w`
/// a thread that woke this one.
char take_kind(string_view& text) {
  if (text.size() <= 4 || !text.ends_with(']') || text.substr(text.size() - 4, 2) != "_[") return 0;
  const char kind = text[text.size() - 2];
  if (string_view("kijw01").find(kind) == npos) return 0;
  text.remove_suffix(4);
  return kind;
}

SpelledFrame parse(string_view text, unsigned origins, Spelling expected) {
  // Every spelling has one of these characters, and most names of C functions have none.
  if (find_any<':', '(', '.', ';', ' '>(text) == npos) return {{std::string(text)}};
  if (expected != Spelling::plain) {
    const Row& row = *std::ranges::find(kDialects, expected, &Row::spelling);
    if (Parsed frame = row.parse(text)) return {std::move(*frame), expected};
  }
  for (const Row& row : kDialects) {
    Parsed frame = (row.origins & origins) == 0 ? std::nullopt : row.parse(text);
    if (!frame || (row.is_file != nullptr && !row.is_file(frame->file))) continue;
    const bool has_place = (frame->line > 0 || frame->start_line > 0) && is_path(frame->file);
    if (origins != kTitle || has_place) return {std::move(*frame), row.spelling};
  }
  return {{std::string(text)}};
}

}  // namespace dialect
}  // namespace

SpelledFrame parse_frame_text(std::string_view text, FrameOrigin origin, Spelling expected) {
  const char kind = origin == FrameOrigin::title ? '\0' : dialect::take_kind(text);
  const bool managed = kind != 0 && kind != 'k' && kind != 'w';
  SpelledFrame spelled = dialect::parse(
      text, static_cast<unsigned>(origin) | (managed ? dialect::kManaged : 0), expected);
  if (kind == 'i') spelled.frame.flags = kInlinedFrame;
  return spelled;
}

std::optional<FrameText> parse_script_function(std::string_view text) {
  const std::size_t open = last_group(text);
  if (open == npos) {
    return text.find("://") < text.find(' ') ? dialect::function_at("", text) : std::nullopt;
  }
  return dialect::function_at(trim(text.substr(0, open)),
                              text.substr(open + 1, text.size() - open - 2));
}

}  // namespace emberline
