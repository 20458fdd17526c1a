#include "core/reports/code/disassembly_text.h"

#include <map>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/locate/source_files.h"
#include "core/model/symbol_builder.h"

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
  std::map<std::string, std::optional<std::string>> texts;
  std::map<std::string, std::vector<std::string_view>> split;
  for (Routine& routine : code.routines) {
    for (InstructionRun& run : routine.runs) {
      const std::filesystem::path& file = files.local_file(builder.string(run.file));
      const auto [entry, is_new] = texts.try_emplace(run.file);
      if (is_new && !file.empty()) entry->second = read_source(file);
      if (!entry->second) continue;
      run.local_file = repair_utf8(file.string());
      if (is_new && is_newer(file.string(), routine.binary)) {
        code.warnings.push_back(*run.local_file +
                                " is newer than the binary, so its lines may have moved");
      }
      std::vector<std::string_view>& lines = split[run.file];
      if (is_new) lines = split_lines(*entry->second);
      if (run.line > 0 && run.line <= std::ssize(lines))
        run.source = repair_utf8(lines[run.line - 1]);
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
