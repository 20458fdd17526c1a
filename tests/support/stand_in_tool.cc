#include "tests/support/stand_in_tool.h"

#include <fstream>
#include <iostream>
#include <thread>

#include <fmt/format.h>

#include "core/platform/environment.h"
#include "core/platform/system.h"

namespace emberline::test {

int play_tool(std::span<const std::string> arguments) {
  const std::string& part = arguments.front();
  if (part == "echo") {
    for (const std::string& argument : arguments.subspan(1)) std::cout << argument << '|';
    std::cout << platform::variable("GREETING") << '|' << std::cin.rdbuf() << '|';
    return 0;
  }
  if (part == "hold") {
    const std::ofstream held(arguments[1]);
    std::cout << "holding\n" << std::flush;
    std::this_thread::sleep_for(std::chrono::minutes(10));
  }
  if (part == "parent") {
    const std::string command =
        fmt::format(R"("{}" {} hold "{}")", stand_in_tool.path.string(), kToolFlag, arguments[1]);
    // cmd.exe removes one pair of quotes from around the command.
    return std::system((platform::kIsWindows ? '"' + command + '"' : command).c_str());
  }
  std::cerr << "no such\nluck\n";
  return 3;
}

}  // namespace emberline::test
