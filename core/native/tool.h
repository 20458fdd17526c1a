#pragma once
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/byte_source.h"
#include "core/native/options.h"

// The only place where Emberline starts other programs.
namespace emberline::native {

struct Tool {
  /// As it was asked for: without a folder or a version.
  std::string name;
  std::filesystem::path path;
  double timeout = 0;

  bool is_llvm() const { return name.starts_with("llvm-"); }
};

/// The first of `names` that is installed; nothing if the options forbid running tools. The
/// options' folders come before PATH, and relative folders of PATH do not count. `llvm-objdump-19`
/// stands in for `llvm-objdump`.
std::optional<Tool> find_tool(std::initializer_list<std::string_view> names,
                              const NativeOptions& options);

/// Why `find_tool` found nothing, and the way out. `packages` says what to install.
std::string why_no_tool(std::string_view packages, const NativeOptions& options);

/// A running tool's standard output. No shell is involved, and no symbol server is asked. Reading
/// throws on `stop` and on the timeout. The tool does not outlive this object.
class ToolRun : public ByteSource {
 public:
  ToolRun(const Tool& tool, const std::vector<std::string>& arguments, std::string_view input,
          std::stop_token stop);
  ~ToolRun() override;

  std::size_t read(std::span<char> into) override;
  /// After the end: that it failed, with what it said. Otherwise empty.
  std::string damage() const override;
  /// The start of its standard error.
  std::string complaints() const;

 private:
  struct Child;
  Tool tool_;
  std::stop_token stop_;
  std::unique_ptr<Child> child_;
};

}  // namespace emberline::native
