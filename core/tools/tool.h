#pragma once
#include <filesystem>
#include <initializer_list>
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

/// A program that is installed.
struct Tool {
  /// The name that was asked for, without a folder or a version.
  std::string name;
  std::filesystem::path path;
  /// In seconds; see `ToolOptions::tool_timeout`.
  double timeout = 0;

  bool is_llvm() const { return name.starts_with("llvm-"); }
};

/// The first of `names` that is installed, or nothing if none is or the options forbid running
/// tools. The options' folders are searched before PATH. Relative folders in PATH are ignored,
/// because they would lead into the workspace. `llvm-objdump-19` counts as `llvm-objdump`.
std::optional<Tool> find_tool(std::initializer_list<std::string_view> names,
                              const ToolOptions& options);

/// Tells the user why `find_tool` found nothing. `packages` says what to install.
std::string why_no_tool(std::string_view packages, const ToolOptions& options);

/// Runs a tool, and is its standard output. No shell is involved, and the tool is told not to ask
/// any symbol server. It is killed if it still runs when this object goes.
class ToolRun : public ByteStream {
 public:
  /// `input` is the tool's standard input.
  ToolRun(const Tool& tool, const std::vector<std::string>& arguments, std::string input,
          std::stop_token stop);
  ~ToolRun() override;

  /// Throws when `stop` is requested, and when the tool is silent for longer than its timeout.
  std::size_t read(std::span<char> into) override;
  /// Once all is read: a message if the tool failed, which quotes it, and otherwise nothing.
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
