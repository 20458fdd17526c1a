#include "daemon/record/advice.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/io/input.h"

namespace emberline::record {
namespace {

/// A tool's package in each package manager, or a command that works where that is empty.
struct Package {
  std::string_view tool;
  std::string_view apt;
  std::string_view dnf;
  std::string_view pacman;
  std::string_view apk;
  std::string_view brew;
  std::string_view winget;
  std::string_view otherwise;
};

constexpr std::string_view kRustup = "from https://rustup.rs";
constexpr Package kJdk{"java",      "default-jdk", "java-latest-openjdk-devel", "jdk-openjdk",
                       "openjdk21", "openjdk",     "Microsoft.OpenJDK.21"};
constexpr std::array kPackages{
    Package{"cargo", "", "", "", "", "", "Rustlang.Rustup", kRustup},
    Package{"dotnet", "", "dotnet-sdk-10.0", "dotnet-sdk", "dotnet10-sdk", "dotnet",
            "Microsoft.DotNet.SDK.10", "from https://dotnet.microsoft.com/download"},
    Package{"go", "golang-go", "golang", "go", "go", "go", "GoLang.Go"},
    Package{"heaptrack", "heaptrack", "heaptrack", "heaptrack", "heaptrack"},
    kJdk,
    Package{"julia", "", "", "julia", "", "juliaup", "Julialang.Juliaup",
            "from https://julialang.org/install"},
    Package{"node", "nodejs npm", "nodejs", "nodejs npm", "nodejs npm", "node",
            "OpenJS.NodeJS.LTS"},
    Package{"perf", "linux-perf", "perf", "perf", "perf"},
    Package{.tool = "py-spy", .otherwise = "with `pip install py-spy`"},
    Package{.tool = "pytest", .otherwise = "with `pip install pytest`"},
    Package{"python", "python3", "python3", "python", "python3", "python", "Python.Python.3.14"},
    Package{
        .tool = "samply", .brew = "samply", .otherwise = "with `cargo install --locked samply`"},
    Package{"valgrind", "valgrind", "valgrind", "valgrind", "valgrind"},
};

std::string_view package_of(std::string_view tool) {
  if (tool == "jcmd") return kJdk.tool;
  if (tool == "npm" || tool == "npx") return "node";
  return tool == "python3" ? "python" : tool;
}

std::string read_os_release() try {
  Input in(open_file("/etc/os-release"), {});
  return std::string(in.peek(1 << 16));
} catch (const Error&) {
  return {};
}

}  // namespace

std::string how_to_install(std::string_view tool, platform::System system,
                           std::string_view os_release) {
  const auto* const package = std::ranges::find(kPackages, package_of(tool), &Package::tool);
  if (package == kPackages.end()) return {};
  const auto is_like = [&](std::string_view family) {
    return Regex(fmt::format(R"((?m)^ID(_LIKE)?=.*\b{}\b)", family), "").found_in(os_release);
  };
  std::pair<std::string_view, std::string_view> command;
  if (system == platform::System::macos) {
    command = {"brew install", package->brew};
  } else if (system == platform::System::windows) {
    command = {"winget install", package->winget};
  } else if (is_like("ubuntu") && tool == "perf") {
    command = {"sudo apt install", "linux-tools-$(uname -r)"};
  } else if (is_like("debian")) {
    command = {"sudo apt install", package->apt};
  } else if (is_like("fedora")) {
    command = {"sudo dnf install", package->dnf};
  } else if (is_like("arch")) {
    command = {"sudo pacman -S", package->pacman};
  } else if (is_like("alpine")) {
    command = {"sudo apk add", package->apk};
  }
  if (!command.second.empty())
    return fmt::format("install it with `{} {}`", command.first, command.second);
  if (!package->otherwise.empty()) return fmt::format("install it {}", package->otherwise);
  return "install it with your system's package manager";
}

Unavailable not_installed(std::string_view program) {
  const std::string advice = how_to_install(program, platform::kSystem, read_os_release());
  if (advice.empty())
    return Unavailable(fmt::format("{} was not found, or is not executable", printable(program)));
  return Unavailable(fmt::format("{} was not found; {}", program, advice), true);
}

bool is_refusal(std::string_view complaint) {
  return Regex("(?i)paranoid|permission|not permitted|requires root|access is denied", "")
      .found_in(complaint);
}

std::string how_to_allow_perf_events(int level) {
  return fmt::format(
      "allow it with `sudo sysctl kernel.perf_event_paranoid={}`, and start a container with "
      "`--cap-add PERFMON`",
      level);
}

std::string how_to_allow_reading(bool attaches) {
  if (platform::kSystem == platform::System::macos) return "run `emberline record` with `sudo`";
  if (platform::kIsWindows) return "run `emberline record` as an administrator";
  return fmt::format(
      "allow it with `sudo sysctl kernel.yama.ptrace_scope={}`, and start a container with "
      "`--cap-add SYS_PTRACE`",
      attaches ? 0 : 1);
}

}  // namespace emberline::record
