#include "core/tools/tool.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <tuple>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/asio/writable_pipe.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/platform/environment.h"
#include "core/platform/files.h"
#include "core/platform/process.h"

namespace emberline {
namespace {

namespace asio = boost::asio;
namespace fs = std::filesystem;
using boost::system::error_code;

/// The range of versions tried as suffixes, since Debian installs names like `llvm-objdump-19`.
constexpr int kNewestLlvm = 40;
constexpr int kOldestLlvm = 11;
constexpr std::chrono::milliseconds kCheckStopEvery{20};
constexpr std::size_t kKeptComplaints = 2048;

/// Looks for `name` in `folders`. For an LLVM tool it then tries each version, newest first.
std::optional<Tool> find_in(const std::vector<fs::path>& folders, std::string_view name) {
  Tool tool{std::string(name)};
  std::vector<std::string> files{tool.name};
  for (int version = kNewestLlvm; tool.is_llvm() && version >= kOldestLlvm; --version) {
    files.push_back(fmt::format("{}-{}", name, version));
  }
  for (const std::string& file : files) {
    for (const fs::path& folder : folders) {
      tool.path = platform::program_in(folder, file);
      if (!tool.path.empty()) return tool;
    }
  }
  return std::nullopt;
}

/// Returns this process's environment, changed so that a tool contacts no debuginfod server and
/// prints in the format and language that the parsers expect.
platform::Variables tool_environment(const Tool& tool) {
  auto changes = tool.variables;
  changes.insert(
      {{"LC_ALL", "C"}, {"DEBUGINFOD_URLS", ""}, {"LLVM_SYMBOLIZER_OPTS", std::nullopt}});
  platform::Variables variables = platform::all_variables();
  std::erase_if(variables, [&](const auto& variable) {
    return variable.first.starts_with("DEBUGINFOD_") || changes.contains(variable.first);
  });
  for (const auto& [name, value] : changes) {
    if (value) variables.emplace_back(name, *value);
  }
  return variables;
}

}  // namespace

std::optional<Tool> find_tool(std::initializer_list<std::string_view> names,
                              const ToolOptions& options) {
  if (!options.run_tools) return std::nullopt;
  std::vector<fs::path> chosen;
  for (const std::string& folder : options.tools) {
    if (!folder.empty()) chosen.push_back(fs::absolute(folder));
  }
  std::vector<fs::path> usual;
  const std::string path = platform::variable("PATH");
  for (const fs::path folder : platform::split_path_list(path.empty() ? "/usr/bin:/bin" : path)) {
    if (folder.is_absolute()) usual.push_back(folder);
  }
  for (const auto* folders : {&chosen, &usual}) {
    for (const std::string_view name : names) {
      if (std::optional<Tool> tool = find_in(*folders, name)) {
        tool->timeout = options.tool_timeout;
        return tool;
      }
    }
  }
  return std::nullopt;
}

std::string why_no_tool(std::string_view packages, const ToolOptions& options) {
  return options.run_tools ? fmt::format("it was not found; install {}", packages)
                           : "no tool is run in a workspace that is not trusted";
}

/// The process and its three pipes. All three are served whenever `context` runs, so the tool can
/// never block on one pipe while we wait on another.
struct ToolRun::Child {
  void send(std::string text, bool is_last) {
    const auto held = std::make_shared<std::string>(std::move(text));
    asio::async_write(input, asio::buffer(*held),
                      [this, held, is_last](error_code ignored, std::size_t) {
                        if (is_last) std::ignore = input.close(ignored);
                      });
  }

  /// Keeps reading standard error until it closes, and discards all but its start.
  void collect_complaints() {
    errors.async_read_some(asio::buffer(error_chunk), [this](error_code ended, std::size_t count) {
      complaints.append(error_chunk.data(), std::min(count, kKeptComplaints - complaints.size()));
      if (!ended) collect_complaints();
    });
  }

  asio::io_context context;
  asio::writable_pipe input{context};
  asio::readable_pipe output{context};
  asio::readable_pipe errors{context};
  std::array<char, kKeptComplaints> error_chunk{};
  std::string complaints;
  std::optional<platform::ChildProcess> running;
  /// Set once the latest read of `output` has finished.
  std::optional<std::size_t> count_read;
  /// Set once the tool has exited.
  std::optional<int> status;
};

ToolRun::ToolRun(const Tool& tool, const std::vector<std::string>& arguments,
                 std::optional<std::string> input, std::stop_token stop)
    : tool_(tool), stop_(std::move(stop)), child_(std::make_unique<Child>()) {
  Child& child = *child_;
  try {
    child.running.emplace(tool.path, arguments, tool_environment(tool));
  } catch (const std::system_error& error) {
    throw bad_input(tool.path.string() + " could not be started: " + error.code().message());
  }
  child.input.assign(child.running->pipes().input);
  child.output.assign(child.running->pipes().output);
  child.errors.assign(child.running->pipes().errors);
  if (input) child.send(std::move(*input), true);
  child.collect_complaints();
}

ToolRun::~ToolRun() = default;

void ToolRun::write(std::string input) { child_->send(std::move(input), false); }

std::size_t ToolRun::read(std::span<char> into) {
  const auto started = std::chrono::steady_clock::now();
  const auto run_until = [&](const auto& is_done) {
    while (!is_done()) {
      throw_if_stopped(stop_);
      const std::chrono::duration<double> silence = std::chrono::steady_clock::now() - started;
      if (silence.count() > tool_.timeout) {
        // The pending read must not write to `into` once we have returned.
        child_->output.close();
        throw Error(ErrorKind::over_limit,
                    fmt::format("{} printed nothing for {} s and was ended; --tool-timeout or the "
                                "setting emberline.toolTimeout gives it longer",
                                tool_.name, tool_.timeout));
      }
      child_->context.restart();
      child_->context.run_one_for(kCheckStopEvery);
    }
  };
  std::optional<std::size_t>& count = child_->count_read;
  count.reset();
  child_->output.async_read_some(asio::buffer(into.data(), into.size()),
                                 [&count](error_code, std::size_t bytes) { count = bytes; });
  run_until([&] { return count.has_value(); });
  if (*count > 0) return *count;
  // A tool may close its output and go on, so its exit is awaited under the same timeout.
  run_until([&] {
    child_->status = child_->running->wait(std::chrono::milliseconds(1));
    return child_->status.has_value();
  });
  // Collect what the tool wrote to standard error just before it exited.
  child_->context.restart();
  while (child_->complaints.size() < kKeptComplaints && child_->context.poll_one() > 0) {
  }
  return 0;
}

std::string ToolRun::complaints() const { return repair_utf8(trim(child_->complaints)); }

std::string ToolRun::damage() const {
  if (child_->status.value_or(0) == 0) return {};
  std::string said = complaints().substr(0, 400);
  std::ranges::replace(said, '\n', ' ');
  return tool_.name + " failed" + (said.empty() ? "" : ": " + repair_utf8(said));
}

}  // namespace emberline
