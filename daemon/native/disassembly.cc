#include "daemon/native/disassembly.h"

#include <map>

#include "core/base/text.h"
#include "core/model/symbol_builder.h"
#include "core/source/cells.h"
#include "core/source/text_file.h"
#include "daemon/cli/page.h"
#include "daemon/source/workspace.h"
#include "daemon/source_text.h"
#include "protocol/native_methods.h"

namespace emberline {
namespace {

/// A checkout writes its files in any order.
constexpr std::chrono::seconds kCheckoutTime{5};

bool is_newer(const std::string& source, const std::string& binary) {
  const std::optional<FileStamp> edited = stamp_of(source);
  const std::optional<FileStamp> built = stamp_of(binary);
  return edited && built && edited->modified > built->modified + kCheckoutTime;
}

/// Heat is measured within the routines, so that a cold function still shows where its cost is.
std::vector<Cell> cells_for(const Disassembly& code, const View& view,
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

}  // namespace

Disassembly disassemble_with_source(const Analysis& analysis, const DisassemblyOptions& options,
                                    const LoadRequest& request, const PathSettings& paths) {
  Disassembly code = disassemble(analysis, options, request);
  // Instructions without samples name files that the profile does not.
  Symbols named;
  SymbolBuilder builder(named);
  for (const Routine& routine : code.routines) {
    for (const InstructionRun& run : routine.runs) builder.location(routine.name, run.file);
  }
  const SourceFiles files = find_sources(named, request.folders, paths, analysis.stop());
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
  return code;
}

void print_disassembly(Page& page, const Disassembly& disassembly) {
  page.line("Total: {}", page.value(disassembly.total));
  for (const Routine& routine : disassembly.routines) {
    page.line("{}", page.bold(fmt::format("ROUTINE ======================== {} in {}",
                                          printable(routine.name), printable(routine.binary))));
    page.line("{:>10} {:>10} (flat, cum) {} of Total", page.value(routine.self),
              page.value(routine.total), page.percent(routine.total));
    for (const InstructionRun& run : routine.runs) {
      if (!run.file.empty()) {
        std::string text = fmt::format("{}:{}", base_name(run.file), run.line);
        if (!run.inlined.empty()) text += " (in " + run.inlined.back() + ")";
        if (run.source) text.append("  ").append(trim(*run.source));
        std::ranges::replace(text, '\t', ' ');
        page.line("{:22}; {}", "", printable(text));
      }
      for (const Instruction& instruction : run.instructions) {
        page.line("{} {} {:>10}: {}", page.cell(instruction.self), page.cell(instruction.total),
                  instruction.address.substr(2), printable(instruction.text));
      }
    }
  }
}

void bind_native_methods(Workspace& workspace) {
  Services& services = workspace.services();
  services.folders = [&workspace] { return workspace.folders(); };
  // Tools can take seconds, which must not hold up a graph.
  services.server.router().request<DisassemblyMethod>(
      Lane::load, [&workspace](const DisassemblyParams& params) {
        if (params.pattern.empty() == !params.key) {
          throw bad_field("pattern", "give either a pattern or a key");
        }
        return [params, from = workspace.services().source(params.profile),
                settings = workspace.settings()](const std::stop_token& stop) {
          const Disassembly code = disassemble_with_source(from.analyze(params.view, stop), params,
                                                           from.profile().request, settings);
          return DisassemblyMethod::Result{
              {code, cells_for(code, params.view, settings.annotations)},
              {from.profile().opened.revision}};
        };
      });
}

}  // namespace emberline
