#pragma once
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/byte_stream.h"
#include "core/tools/options.h"

// Finds and runs other programs, such as perf and llvm-symbolizer. Nothing else starts a process.
namespace emberline {

/// An installed program, as found by `find_tool`.
struct Tool {
  /// The name that was asked for, without a folder or a version.
  std::string name;
  std::filesystem::path path;
  /// How many seconds the tool may go without printing. See `ToolOptions::tool_timeout`.
  double timeout = 0;
  /// Changes to its environment. A variable without a value is removed.
  std::map<std::string, std::optional<std::string>> variables;

  bool is_llvm() const { return name.starts_with("llvm-"); }
};

/// Returns the first of `names` that is installed, or nothing if none is or the options forbid
/// running tools. All names are tried in the options' folders before any is tried in PATH. Relative
/// folders in PATH are ignored, because they could run a program from the workspace. A name with a
/// version, such as `llvm-objdump-19`, counts as `llvm-objdump`.
std::optional<Tool> find_tool(std::initializer_list<std::string_view> names,
                              const ToolOptions& options);

/// Returns the end of a message that says why `find_tool` found nothing. `packages` names what the
/// user should install.
std::string why_no_tool(std::string_view packages, const ToolOptions& options);

/// A running tool, read as the stream of its standard output. No shell is involved, and the tool is
/// told not to contact any symbol server. The destructor ends the tool, and all that it has
/// started, if it is still running.
class ToolRun : public ByteStream {
 public:
  /// Starts the tool with `input` as all of its standard input. Without `input`, that stays open
  /// for `write`. Throws if the tool cannot be started.
  ToolRun(const Tool& tool, const std::vector<std::string>& arguments,
          std::optional<std::string> input, std::stop_token stop);
  ~ToolRun() override;

  /// Sends more input, while `read` runs. The tool must have read all earlier input by now.
  void write(std::string input);

  /// Returns 0 only once the tool has exited. Throws if `stop` is requested, or if the tool prints
  /// nothing for longer than its timeout.
  std::size_t read(std::span<char> into) override;
  /// After the end of the output: if the tool failed, a message that quotes its standard error, and
  /// otherwise "".
  std::string damage() const override;
  /// The first 2 KB of the tool's standard error.
  std::string complaints() const;

 private:
  struct Child;
  Tool tool_;
  std::stop_token stop_;
  std::unique_ptr<Child> child_;
};

}  // namespace emberline
