#include "daemon/editor/display_text.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/symbols/names.h"

namespace emberline {
namespace {

/// The last `count` parts of a recorded path, or all of it if it has fewer.
std::string_view last_parts(std::string_view path, std::size_t count) {
  std::size_t start = path.size();
  while (count-- > 0 && start != npos) {
    start = start == 0 ? npos : path.find_last_of("/\\", start - 1);
  }
  return path.substr(start + 1);
}

/// How many of its last parts tell `path` from `other`. It is 1 if they are the same path.
std::size_t parts_that_differ(std::string_view path, std::string_view other) {
  std::size_t parts = 1;
  while (other != path && last_parts(path, parts) == last_parts(other, parts)) ++parts;
  return parts;
}

}  // namespace

std::string_view distinct_name(std::string_view path, std::span<const std::string> paths) {
  std::size_t parts = 1;
  for (const std::string& other : paths) parts = std::max(parts, parts_that_differ(path, other));
  return last_parts(path, parts);
}

std::string brief_name(const std::string& name, std::size_t longest) {
  std::string text = name;
  for (const std::string& shorter : short_names(name)) {
    if (text.size() > longest) text = shorter;
  }
  constexpr std::size_t kCut = 200;
  return printable(text.size() > kCut ? repair_utf8(text.substr(0, kCut)) + "…" : text);
}

std::string markdown_text(std::string_view raw) {
  const std::string text = printable(raw);
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_markup = std::string_view("\\`*_[]<>|~&$@#!").find(text[at]) != std::string::npos;
    const bool starts_link =
        (text[at] == ':' && at + 1 < text.size() && text[at + 1] == '/') ||
        (text[at] == '.' && at >= 3 && to_lower(text.substr(at - 3, 3)) == "www");
    // VS Code unescapes the brackets in a link's text, and then looks for links in it again.
    const bool starts_target = text[at] == '(' && at > 0 && text[at - 1] == ']';
    if (is_markup || starts_link || starts_target) escaped += '\\';
    escaped += text[at];
  }
  return escaped;
}

std::string place_among(const CallEnd& end, std::span<const CallEnd> all, const Symbols& symbols) {
  const std::string_view path = symbols.strings[symbols.frames[end.frame].file];
  std::size_t parts = 0;
  bool shares_file = false;
  for (const CallEnd& other : all) {
    if (&other == &end || other.name != end.name) continue;
    const std::string_view other_path = symbols.strings[symbols.frames[other.frame].file];
    parts = std::max(parts, parts_that_differ(path, other_path));
    shares_file |= other_path == path;
  }
  if (parts == 0 || path.empty()) return {};
  const std::string file(last_parts(path, parts));
  return shares_file ? fmt::format("{}:{}", file, symbols.frames[end.frame].line) : file;
}

}  // namespace emberline
