#include "core/readers/json/scripts.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/history/comments.h"
#include "core/io/lines.h"
#include "core/io/unwrap.h"
#include "core/platform/files.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;
using Segment = SourceMap::Segment;

constexpr std::uintmax_t kLargestFile = std::uintmax_t{512} << 20;
/// How many folders above the profile are searched, since it is often saved below the project's
/// root.
constexpr int kFoldersUp = 3;
constexpr std::size_t kLongestPath = 4096;

/// Whether `file` is a regular file of a sensible size. Empty files are refused because those under
/// /proc claim to be empty, and reading some of them never ends.
bool is_readable(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  return !error && size > 0 && size <= kLargestFile;
}

bool is_absolute(std::string_view path) {
  return path.starts_with('/') || (path.size() > 2 && path[1] == ':');
}

/// Whether `url` starts with a scheme. A `://` in the query or fragment does not count.
bool has_scheme(std::string_view url) { return url.find("://") < url.find_first_of("?#"); }

/// Returns `dist/app.js` for `https://host/dist/app.js?v=2`. A plain path only gets forward
/// slashes.
std::string path_part(std::string_view url) {
  std::string path(url);
  if (has_scheme(url)) {
    url = url.substr(0, url.find_first_of("?#")).substr(url.find("://") + 3);
    path = percent_decoded(url.substr(url.find('/') + 1));
  }
  std::ranges::replace(path, '\\', '/');
  return path;
}

/// Returns the local files that could be the script, the most likely first: the recorded path, and
/// then ever shorter ends of it, in the profile's folder and those above. A bare file name is tried
/// only in the profile's folder.
std::vector<fs::path> candidates(const std::string& recorded, const fs::path& profile) {
  if (recorded.empty() || recorded.starts_with("node:") || recorded.size() > kLongestPath)
    return {};
  std::vector<fs::path> found;
  if (platform::is_local_path(recorded)) found.emplace_back(recorded);
  const std::string path = path_part(recorded);
  // Never shorten past `node_modules/`, or a library's index.js could match the project's own.
  const std::size_t last = std::min(path.find("node_modules/"), path.size());
  for (std::size_t at = 0; !profile.empty() && at <= last;) {
    const std::size_t slash = path.find('/', at);
    fs::path folder = fs::absolute(profile).parent_path();
    for (int up = 0; slash != at && up <= (slash == npos ? 0 : kFoldersUp); ++up) {
      found.push_back(folder / path.substr(at));
      folder = folder.parent_path();
    }
    if (slash == npos) break;
    at = slash + 1;
  }
  return found;
}

/// The search delays the graph, so it leaves out the runtime's own scripts, which have no ending,
/// and `node_modules`, which is slow to walk.
bool is_worth_searching_for(const std::string& recorded) {
  if (recorded.size() > kLongestPath) return false;
  const std::string path = path_part(recorded);
  return (is_javascript(path) || compiles_to_javascript(path)) &&
         path.find("node_modules/") == npos;
}

/// Resolves `url` against the file `base`, and returns a path.
std::string resolve(std::string_view url, const std::string& base) {
  if (url.starts_with("file://")) return uri_to_path_text(url);
  // A bundler's `webpack://app/./src/a.ts` is relative to an unknown root, so it stays relative.
  const fs::path path = path_part(url);
  const bool alone = has_scheme(url) || is_absolute(url);
  return (alone ? path : fs::path(base).parent_path() / path).lexically_normal().generic_string();
}

/// Returns the URL from a `//# sourceMappingURL=…` comment, or from its `/*# … */` form.
std::optional<std::string_view> map_comment(std::string_view line) {
  constexpr std::string_view kMark = " sourceMappingURL=";
  const std::size_t at = line.rfind(kMark);
  if (at == npos || at < 3 || line[at - 3] != '/') return std::nullopt;
  line.remove_prefix(at + kMark.size());
  const std::size_t end = line.find_first_of(" \t*\"'`");
  // If a quote ends the URL, this is a string in code that handles source maps, and not a comment.
  return end == npos || line[end] <= ' ' || line[end] == '*' ? std::optional(line.substr(0, end))
                                                             : std::nullopt;
}

}  // namespace

Script::Script(std::string_view url, ReadContext& context, Holdings& held)
    : path_(uri_to_path_text(url)) {
  is_found_ = std::ranges::any_of(candidates(path_, context.path),
                                  [&](const fs::path& file) { return open(file, context, held); });
}

void Script::find_in_workspace(const std::vector<Script*>& scripts, ReadContext& context,
                               Holdings& held) {
  std::vector<Script*> lost;
  std::vector<std::string> paths;
  for (Script* script : scripts) {
    if (script->is_found_ || !is_worth_searching_for(script->path_)) continue;
    lost.push_back(script);
    paths.push_back(script->path_);
  }
  if (lost.empty() || !context.find_files) return;
  const std::vector<fs::path> files = context.find_files(paths);
  for (std::size_t i = 0; i < lost.size(); ++i) {
    lost[i]->is_found_ = !files[i].empty() && lost[i]->open(files[i], context, held);
  }
}

bool Script::open(const fs::path& file, ReadContext& context, Holdings& held) {
  const fs::path beside = file.string() + ".map";
  if (!is_readable(file) && !is_readable(beside)) return false;
  try {
    if (is_readable(file)) read(file, context, held);
    if (!map_ && is_readable(beside)) load_map(open_file(beside), "", context, held);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) throw;
    context.warnings.note("the source map of " + quoted_excerpt(base_name(path_)) +
                          " cannot be used (" + error.what() +
                          "), so its costs are on the generated code");
  }
  return true;
}

Script::Script(std::string_view url, SourceMap map, std::string_view map_url)
    : path_(uri_to_path_text(url)), is_found_(true) {
  set_map(std::move(map), map_url.starts_with("data:") ? "" : map_url);
}

void Script::read(const fs::path& file, ReadContext& context, Holdings& held) {
  file_ = file;
  Input in(open_file(file), context.stop);
  Lines lines(in);
  std::string url;
  for (std::string_view line; lines.next(line);) url = map_comment(line).value_or(url);
  // V8 counts the empty line after the last newline.
  line_count_ = lines.number() + 1;
  if (url.starts_with("data:")) {
    const std::size_t comma = url.find(',');
    const std::string_view data = std::string_view(url).substr(comma + 1);
    const bool base64 = url.find(";base64") < comma;
    load_map(open_bytes(base64 ? decode_base64(data).value_or("") : percent_decoded(data)), "",
             context, held);
  } else if (!url.empty()) {
    if (!has_scheme(url)) url = percent_decoded(url.substr(0, url.find('?')));
    const fs::path map = resolve(url, file.generic_string());
    // Libraries are often published without the maps that they name.
    if (is_readable(map)) {
      load_map(open_file(map), url, context, held);
    } else if (path_.find("node_modules") == npos && !is_readable(file.string() + ".map")) {
      throw bad_input("there is no " + quoted_excerpt(url));
    }
  }
}

void Script::load_map(StreamPtr stream, std::string_view url, ReadContext& context,
                      Holdings& held) {
  SourceMap map(*open_text(std::move(stream), context.stop), kLargestFile);
  held.add(map.bytes());
  set_map(std::move(map), url);
}

void Script::set_map(SourceMap map, std::string_view url) {
  // Resolve sources against the map's recorded path, not its local file. They then are recorded
  // paths like all others in the profile.
  const std::string script = path_part(path_);
  const std::string base = url.empty() ? script : resolve(url, script);
  for (std::string& name : map.sources) name = resolve(name, base);
  map_ = std::move(map);
}

const Segment* Script::segment_at(std::int32_t line, std::int32_t column) const {
  const std::span<const Segment> segments = map_->on_line(line - 1);
  auto at = std::ranges::upper_bound(segments, column - 1, {}, &Segment::column);
  if (at != segments.begin()) --at;
  at = std::find_if(at, segments.end(),
                    [](const Segment& s) { return s.source != SourceMap::kNone; });
  return at == segments.end() ? nullptr : &*at;
}

void Script::map_function(FrameText& function) const {
  function.file = path_;
  if (!map_ || function.start_line == 0) return;
  // A script's top-level code is a nameless function at 1:1, which no mapping describes.
  if (function.start_line == 1 && function.start_column <= 1 && function.name.empty()) {
    if (map_->sources.size() == 1) function.file = map_->sources[0];
    return;
  }
  const Segment* segment = segment_at(function.start_line, function.start_column);
  if (segment == nullptr) return;
  // V8's position is that of the parameter list. If a named segment starts where the function's
  // name would, just before that, the map has the name from before minification.
  const auto name_column = function.start_column - static_cast<std::int32_t>(function.name.size());
  const Segment* named = segment_at(function.start_line, name_column);
  if (!function.name.empty() && named->column + 1 == name_column &&
      named->name != SourceMap::kNone) {
    function.name = map_->names[named->name];
  }
  function.file = map_->sources[segment->source];
  function.start_line = segment->source_line + 1;
  function.start_column = segment->source_column + 1;
}

bool Script::is_minified(std::int32_t line) const {
  // A compiler may put the few lines of one statement on one line; a minifier joins far more. The
  // first limit counts segments, and the second source lines.
  constexpr std::size_t kLongestStatement = 500;
  constexpr int kMostJoinedLines = 12;
  if (!map_) return false;
  const std::span<const Segment> segments = map_->on_line(line - 1);
  if (segments.size() > kLongestStatement) return true;
  int lines = 0;
  const Segment* last = nullptr;
  for (const Segment& segment : segments) {
    if (segment.source == SourceMap::kNone) continue;
    if (last != nullptr && segment.source == last->source &&
        segment.source_line <= last->source_line)
      continue;
    last = &segment;
    ++lines;
  }
  // A file that is all on one line is minified, however short it is.
  return lines > (segments.size() == map_->segment_count() ? 1 : kMostJoinedLines);
}

std::optional<Script::Line> Script::map_line(std::int32_t line, std::int32_t column) const {
  if (!map_) return Line{path_, line};
  const Segment* segment = is_minified(line) ? nullptr : segment_at(line, column);
  if (segment == nullptr) return std::nullopt;
  return Line{map_->sources[segment->source], segment->source_line + 1};
}

}  // namespace emberline
