#include "core/readers/json/loaders.h"

#include <algorithm>
#include <array>
#include <string>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/lines.h"
#include "core/io/unwrap.h"

namespace emberline::v8 {
namespace {

struct Loader {
  /// A part of the path of the loader's own code, which shows in the profile whenever it ran.
  std::string_view path;
  std::string_view name;
  /// Whether it overwrites types with spaces, so that all code stays where it was.
  bool keeps_positions = false;
};

/// The first row that a profile shows is used.
constexpr std::array kLoaders{
    Loader{"node_modules/vitest/", "Vitest"},
    Loader{"node_modules/vite-node/", "vite-node"},
    Loader{"node_modules/jest-runtime/", "Jest"},
    Loader{"node_modules/tsx/", "tsx"},
    Loader{"node_modules/ts-node/", "ts-node"},
    Loader{"node_modules/@swc-node/register/", "swc-node"},
    Loader{"node_modules/@babel/register/", "Babel"},
    Loader{"node_modules/esbuild-register/", "esbuild-register"},
    Loader{"node:internal/deps/amaro/", "Node.js", true},
    Loader{"node:internal/modules/typescript", "Node.js", true},
};

/// Returns the script's path with forward slashes, and without a URL's query.
std::string plain_path(const Script& script) {
  std::string path = script.path().substr(0, script.path().find('?'));
  std::ranges::replace(path, '\\', '/');
  return path;
}

const Loader* find_loader(std::span<const ScriptStarts> scripts) {
  const auto* first = kLoaders.end();
  for (const ScriptStarts& one : scripts) {
    const std::string path = plain_path(*one.script);
    first = std::find_if(kLoaders.begin(), first,
                         [&](const Loader& loader) { return path.find(loader.path) != npos; });
  }
  return first == kLoaders.end() ? nullptr : first;
}

/// Whether the file is in a language that V8 cannot run as it is.
bool needs_compiling(std::string_view path) {
  constexpr std::array kEndings{".ts", ".mts", ".cts", ".tsx", ".jsx", ".vue", ".svelte"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return path.ends_with(ending); });
}

/// Returns the identifier at the end of a name like `get size` or `exports.parse`. It is empty for
/// an anonymous function, and for V8's own names such as `<static_initializer>`.
std::string_view last_identifier(std::string_view name) {
  const auto is_part = [](char c) {
    return is_digit(c) || c == '_' || c == '$' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  std::size_t start = name.size();
  while (start > 0 && is_part(name[start - 1])) --start;
  return name.substr(start);
}

/// Returns the offset in UTF-8 `line` of a column, which V8 counts in UTF-16 units. Returns `npos`
/// if the line is too short.
std::size_t offset_of_column(std::string_view line, std::int32_t column) {
  std::int64_t units = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const auto byte = static_cast<unsigned char>(line[at]);
    if ((byte & 0xc0U) == 0x80) continue;
    units += byte >= 0xf0 ? 2 : 1;
    if (units >= column) return at;
  }
  return npos;
}

/// Whether a function can start on this line. V8's position is that of the parameter list. The name
/// is usually on that line too, but it may be computed, or assigned on the line before.
bool can_start_on(std::string_view line, const ScriptStarts::Start& start) {
  // Searching a minified line for each of its functions would take quadratic time.
  constexpr std::size_t kLongestSearched = 2000;
  if (line.size() > kLongestSearched) return true;
  const std::size_t at = offset_of_column(line, start.column);
  if (at == npos) return false;
  return line.find(last_identifier(start.name)) != npos || line[at] == '(' ||
         line.find("=>", at) != npos;
}

/// Whether the script's file shows that some function does not start where the profile says. False
/// if there is no file to read.
bool file_disagrees(const ScriptStarts& one, const std::stop_token& stop) try {
  if (one.script->file().empty()) return false;
  std::vector<ScriptStarts::Start> starts = one.starts;
  // Top-level code starts at 1:1, whatever the file has there.
  std::erase_if(starts, [](const ScriptStarts::Start& start) {
    return start.line == 0 || (start.line == 1 && start.column <= 1 && start.name.empty());
  });
  std::ranges::sort(starts, {}, &ScriptStarts::Start::line);
  const std::unique_ptr<Input> in = open_text(open_file(one.script->file()), stop);
  Lines lines(*in);
  std::string_view line;
  for (const ScriptStarts::Start& start : starts) {
    while (lines.number() < static_cast<std::uint64_t>(start.line)) {
      if (!lines.next(line)) return true;
    }
    if (!can_start_on(line, start)) return true;
  }
  return false;
} catch (const Error& error) {
  if (error.kind() == ErrorKind::cancelled) throw;
  return false;
}

void warn_of_compiled(const std::vector<const Script*>& scripts, const Loader* loader,
                      Warnings& warnings) {
  std::string files = quoted_excerpt(base_name(scripts[0]->path()));
  if (const std::size_t more = scripts.size() - 1) {
    files += fmt::format(" and {} more {}", more, more == 1 ? "file" : "files");
  }
  const std::string cause =
      loader != nullptr ? fmt::format("{} compiled the code in memory", loader->name)
                        : "the code was compiled in memory, or has changed since it was recorded";
  warnings.note(fmt::format(
      "the functions of {} have costs but their lines do not, because {}, and the profile's "
      "positions are not those of the source; for lines, record with `emberline record`, or build "
      "with `tsc --sourceMap` and profile the output",
      files, cause));
}

}  // namespace

std::vector<const Script*> find_compiled_in_memory(std::span<const ScriptStarts> scripts,
                                                   ReadContext& context) {
  const Loader* loader = find_loader(scripts);
  if (loader != nullptr && loader->keeps_positions) return {};
  std::vector<const Script*> compiled;
  for (const ScriptStarts& one : scripts) {
    const std::string path = plain_path(*one.script);
    // A compiler drops blank lines and comments within functions too, so a file that a loader had
    // to compile is not trusted even if its functions start in the right places.
    const bool is_compiled =
        needs_compiling(path)
            ? !one.script->has_map() && (loader != nullptr || file_disagrees(one, context.stop))
            : loader != nullptr && path.find("node_modules/") == npos &&
                  file_disagrees(one, context.stop);
    if (is_compiled) compiled.push_back(one.script);
  }
  if (!compiled.empty()) warn_of_compiled(compiled, loader, context.warnings);
  return compiled;
}

}  // namespace emberline::v8
