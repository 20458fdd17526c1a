#include "core/reports/code/disassembly_text.h"

#include <map>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/model/symbol_builder.h"
#include "core/reports/code/source_text.h"

namespace emberline {
namespace {

/// A checkout writes its files in any order, so a smaller difference in time does not show an edit.
constexpr std::chrono::seconds kCheckoutTime{5};

bool is_newer(const std::string& source, const std::string& binary) {
  const std::optional<FileStamp> edited = stamp_of(source);
  const std::optional<FileStamp> built = stamp_of(binary);
  return edited && built && edited->modified > built->modified + kCheckoutTime;
}

}  // namespace

void add_source_lines(Disassembly& code, const std::vector<std::filesystem::path>& folders,
                      const PathSettings& paths, const std::stop_token& stop) {
  // Instructions without samples can come from files that the profile never mentions. So the search
  // for local files runs on a symbol table made from the disassembly's own paths.
  Symbols named;
  SymbolBuilder builder(named);
  for (const Routine& routine : code.routines) {
    for (const InstructionRun& run : routine.runs) builder.location(routine.name, run.file);
  }
  const SourceFiles files = find_sources(named, folders, paths, stop);
  const ReadSource read = source_reader(files);
  std::map<std::string, std::optional<SourceText>> texts{{"", std::nullopt}};
  for (Routine& routine : code.routines) {
    for (InstructionRun& run : routine.runs) {
      const auto [entry, is_new] = texts.try_emplace(run.file);
      if (is_new) entry->second = read(builder.string(run.file));
      const std::optional<SourceText>& text = entry->second;
      if (!text) continue;
      const std::string path = repair_utf8(text->path);
      if (is_new && is_newer(text->path, routine.binary)) {
        code.warnings.push_back(path + " is newer than the binary, so its lines may have moved");
      }
      run.local_file = path;
      if (run.line > 0 && run.line <= std::ssize(text->lines))
        run.source = text->lines[run.line - 1];
    }
  }
}

std::vector<Cell> instruction_cells(const Disassembly& code, const View& view,
                                    const AnnotationSettings& settings) {
  std::vector<CurrentLineCost> lines;
  std::int64_t in_view = 0;
  for (const Routine& routine : code.routines) {
    in_view = std::max(
        in_view, routine.before ? routine.before->total + routine.after->total : routine.total);
    for (const InstructionRun& run : routine.runs) {
      for (const Costs& costs : run.instructions) {
        lines.push_back({{costs, static_cast<std::int32_t>(lines.size() + 1)}});
      }
    }
  }
  return cells_of(lines, CostText(code, view), settings, in_view);
}

}  // namespace emberline
