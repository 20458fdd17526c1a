#include "core/native/tool.h"

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/stdio.hpp>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/text.h"

namespace emberline::native {
namespace {

namespace fs = std::filesystem;
namespace process = boost::process::v2;

constexpr int kNewestLlvm = 40;
constexpr int kOldestLlvm = 11;
constexpr int kPollMilliseconds = 20;

std::optional<Tool> find_in(const std::vector<fs::path>& folders, std::string_view name) {
  Tool tool{std::string(name)};
  std::vector<std::string> files{tool.name};
  for (int version = kNewestLlvm; tool.is_llvm() && version >= kOldestLlvm; --version) {
    files.push_back(fmt::format("{}-{}", name, version));
  }
  for (const std::string& file : files) {
    for (const fs::path& folder : folders) {
      std::error_code ignored;
      tool.path = folder / file;
      if (fs::is_regular_file(tool.path, ignored) && access(tool.path.c_str(), X_OK) == 0) {
        return tool;
      }
    }
  }
  return std::nullopt;
}

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OwnedFile = std::unique_ptr<std::FILE, CloseFile>;

/// Files, unlike pipes, cannot fill up and leave both sides waiting.
OwnedFile scratch_file(std::string_view text) {
  OwnedFile file(std::tmpfile());
  if (!file || (!text.empty() && std::fwrite(text.data(), text.size(), 1, file.get()) != 1) ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw bad_input("a temporary file could not be written");
  }
  return file;
}

/// Ours, without what would send a tool to a symbol server or change its output.
class Environment {
 public:
  Environment() {
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      if (!text.starts_with("DEBUGINFOD_") && !text.starts_with("LLVM_SYMBOLIZER_OPTS=") &&
          !text.starts_with("LC_ALL=")) {
        entries_.push_back(*entry);
      }
    }
    entries_.insert(entries_.end(), {"LC_ALL=C", "DEBUGINFOD_URLS=", nullptr});
  }

  template <class Launcher, class... Rest>
  boost::system::error_code on_setup(Launcher& launcher, const Rest&... /*unused*/) const {
    launcher.env = entries_.data();
    return {};
  }

 private:
  std::vector<const char*> entries_;
};

}  // namespace

std::optional<Tool> find_tool(std::initializer_list<std::string_view> names,
                              const NativeOptions& options) {
  if (!options.run_tools) return std::nullopt;
  std::vector<fs::path> chosen;
  for (const std::string& folder : options.tools) {
    if (!folder.empty()) chosen.push_back(fs::absolute(folder));
  }
  std::vector<fs::path> usual;
  const char* path = std::getenv("PATH");
  for (const std::string_view folder : split(path == nullptr ? "/usr/bin:/bin" : path, ':')) {
    if (folder.starts_with('/')) usual.emplace_back(folder);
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

std::string why_no_tool(std::string_view packages, const NativeOptions& options) {
  return options.run_tools ? fmt::format("it was not found; install {}", packages)
                           : "no tool is run in a workspace that is not trusted";
}

struct ToolRun::Child {
  boost::asio::io_context context;
  boost::asio::readable_pipe output{context};
  OwnedFile errors = scratch_file({});
  std::optional<process::process> running;
  bool ended = false;
  int status = 0;
};

ToolRun::ToolRun(const Tool& tool, const std::vector<std::string>& arguments,
                 std::string_view input, std::stop_token stop)
    : tool_(tool), stop_(std::move(stop)), child_(std::make_unique<Child>()) {
  const OwnedFile in = scratch_file(input);
  // A tool that another thread started now would inherit our end of the pipe, and hold it open.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  try {
    child_->running.emplace(child_->context.get_executor(), tool.path.string(), arguments,
                            process::process_stdio{in.get(), child_->output, child_->errors.get()},
                            Environment());
  } catch (const boost::system::system_error& error) {
    throw bad_input(tool.path.string() + " could not be started: " + error.code().message());
  }
}

ToolRun::~ToolRun() {
  if (child_->ended) return;
  kill(child_->running->id(), SIGKILL);
  boost::system::error_code ignored;
  child_->running->wait(ignored);
}

std::size_t ToolRun::read(std::span<char> into) {
  const auto started = std::chrono::steady_clock::now();
  pollfd waiting{.fd = child_->output.native_handle(), .events = POLLIN};
  while (!child_->ended) {
    throw_if_stopped(stop_);
    const std::chrono::duration<double> silence = std::chrono::steady_clock::now() - started;
    if (silence.count() > tool_.timeout) {
      throw Error(ErrorKind::over_limit,
                  fmt::format("{} printed nothing for {} s and was ended; --tool-timeout or the "
                              "setting emberline.toolTimeout gives it longer",
                              tool_.name, tool_.timeout));
    }
    if (poll(&waiting, 1, waiting.fd < 0 ? 1 : kPollMilliseconds) > 0) {
      const ssize_t count = ::read(waiting.fd, into.data(), into.size());
      if (count > 0) return static_cast<std::size_t>(count);
      if (count == 0) waiting.fd = -1;
    }
    // It may close its output and go on, so its exit is awaited under the same timeout.
    siginfo_t exited{};
    const auto id = static_cast<id_t>(child_->running->id());
    if (waiting.fd < 0 &&
        (waitid(P_PID, id, &exited, WEXITED | WNOHANG | WNOWAIT) != 0 || exited.si_pid != 0)) {
      boost::system::error_code ignored;
      child_->running->wait(ignored);
      child_->status = exited.si_status;
      child_->ended = true;
    }
  }
  return 0;
}

std::string ToolRun::complaints() const {
  std::array<char, 2048> start{};
  const ssize_t size = pread(fileno(child_->errors.get()), start.data(), start.size(), 0);
  return repair_utf8(trim({start.data(), size < 0 ? 0 : static_cast<std::size_t>(size)}));
}

std::string ToolRun::damage() const {
  if (child_->status == 0) return {};
  std::string said = complaints().substr(0, 400);
  std::ranges::replace(said, '\n', ' ');
  return tool_.name + " failed" + (said.empty() ? "" : ": " + repair_utf8(said));
}

}  // namespace emberline::native
