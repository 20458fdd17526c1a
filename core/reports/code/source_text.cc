#include "core/reports/code/source_text.h"

#include "core/base/text.h"
#include "core/io/text_file.h"

namespace emberline {

ReadSource source_reader(const SourceFiles& files) {
  return [&files](StringId recorded) -> std::optional<SourceText> {
    const std::filesystem::path& path = files.local_file(recorded);
    const std::optional<std::string> text = path.empty() ? std::nullopt : read_source(path);
    if (!text) return std::nullopt;
    SourceText source{path.string()};
    for (const std::string_view line : split_lines(*text))
      source.lines.push_back(repair_utf8(line));
    // A final line end does not start another line.
    if (source.lines.back().empty()) source.lines.pop_back();
    return source;
  };
}

}  // namespace emberline
