#include "core/base/error.h"
#include "core/locate/file_search.h"
#include "core/readers/apple/apple.h"
#include "core/tools/tool.h"

namespace emberline {

bool is_instruments_bundle(const std::filesystem::path& path) {
  return is_file(path / "form.template");
}

StreamPtr export_instruments_bundle(const std::filesystem::path& path, const ToolOptions& options,
                                    const std::stop_token& stop) {
  const std::string table = R"(/trace-toc/run/data/table[@schema="time-profile"])";
  const std::optional<Tool> xctrace = find_tool({"xctrace"}, options);
  if (!xctrace) {
    throw bad_input(
        "it is a recording of Instruments, which only Xcode's xctrace can read; on a Mac, run "
        "`xctrace export --input FOLDER --xpath '" +
        table + "' --output profile.xml`, and open that");
  }
  const std::vector<std::string> arguments{
      "export", "--input", std::filesystem::absolute(path).string(), "--xpath", table};
  return std::make_unique<ToolRun>(*xctrace, arguments, "", stop);
}

}  // namespace emberline
