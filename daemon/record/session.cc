#include "daemon/record/session.h"

#include <algorithm>
#include <ranges>
#include <thread>

#include "core/base/text.h"
#include "core/io/input.h"
#include "core/platform/files.h"
#include "core/platform/process_list.h"
#include "core/platform/signals.h"
#include "core/tools/tool.h"
#include "daemon/record/hooks.h"

namespace emberline::record {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Removes a terminal's escape sequences, such as `ESC [ 31 m`.
std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find('\x1b')) != npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at + 1);
    std::size_t last = 0;
    if (text.starts_with('[')) last = text.find_first_not_of("0123456789;:<=>? ", 1);
    if (text.starts_with(']')) last = text.find_first_of("\a\\");
    text.remove_prefix(last < text.size() ? last + 1 : text.size());
  }
  return plain.append(text);
}

}  // namespace

Session::Session(Subject subject)
    : Subject(std::move(subject)),
      repeat(command),
      work_(make_unique_folder(fs::temp_directory_path(), "emberline-record-")),
      variables_(platform::all_variables()) {
  for (const char* folder : {"about", "endings", "hooks", "parts"})
    fs::create_directory(work() / folder);
  for (const Hook& script : hooks()) write_file(hook(script.file_name), script.text);
  for (const std::string& folder : std::views::reverse(tools))
    prepend_variable("PATH", fs::absolute(folder).string(), kPathSeparator);
}

std::string Session::variable(std::string_view name) const {
  const auto found = std::ranges::find(variables_, name, &platform::Variables::value_type::first);
  return found == variables_.end() ? "" : found->second;
}

void Session::set_variable(const std::string& name, const std::string& value) {
  std::erase_if(variables_, [&](const auto& entry) { return entry.first == name; });
  variables_.emplace_back(name, value);
}

void Session::prepend_variable(const std::string& name, const std::string& item, char separator) {
  const std::string rest = variable(name);
  set_variable(name, rest.empty() ? item : item + separator + rest);
}

fs::path Session::find(const std::string& name) const {
  if (const fs::path path = name; path.has_parent_path())
    return platform::command_in(fs::absolute(path).parent_path(), path.filename().string());
  for (const fs::path folder : platform::split_path_list(variable("PATH"))) {
    // A relative entry would let a project supply its own `perf`.
    if (!folder.is_absolute()) continue;
    if (fs::path found = platform::command_in(folder, name); !found.empty()) return found;
  }
  return find_in_project(name);
}

fs::path Session::find_in_project(const std::string& name) const {
  const char* const scripts = platform::kIsWindows ? "Scripts" : "bin";
  std::vector<fs::path> folders;
  for (fs::path top = fs::current_path(); top.has_relative_path(); top = top.parent_path()) {
    folders.insert(folders.end(),
                   {top / ".venv" / scripts, top / "venv" / scripts, top / "node_modules/.bin"});
    // Above a project lie folders that others may write to, such as /tmp.
    if (std::error_code ignored; fs::exists(top / ".git", ignored)) break;
    if (top.parent_path() == fs::temp_directory_path()) break;
  }
  if (const fs::path active = variable("VIRTUAL_ENV"); !active.empty())
    folders.push_back(active / scripts);
  for (const fs::path& folder : folders) {
    if (fs::path found = platform::command_in(folder, name); !found.empty()) return found;
  }
  return {};
}

std::string Session::require(const std::string& name) const {
  const fs::path found = find(name);
  if (found.empty()) throw not_installed(name);
  return found.string();
}

Session::Answer Session::ask(const Words& words) const {
  const Tool tool{std::string(base_name(words.front())),
                  require(words.front()),
                  ToolOptions().tool_timeout,
                  {{"PATH", variable("PATH")}}};
  auto started =
      std::make_unique<ToolRun>(tool, Words(words.begin() + 1, words.end()), "", std::stop_token());
  const ToolRun& asked = *started;
  Input in(std::move(started), {});
  Answer answer;
  for (std::string_view chunk; !(chunk = in.peek(1)).empty(); in.skip(chunk.size()))
    answer.output += chunk;
  answer.succeeded = asked.damage().empty();
  answer.complaints = asked.complaints();
  return answer;
}

const platform::Ending& Session::run(const Words& words) {
  const std::string program = require(words.front());
  const auto started = Clock::now();
  try {
    ending = platform::run_in_foreground(
        {program, Words(words.begin() + 1, words.end()), variables_, streams});
  } catch (const std::system_error& error) {
    throw bad_input(program + " could not be started: " + error.code().message());
  }
  wall_time = Clock::now() - started;
  if (ending.abandoned) throw Error(ErrorKind::cancelled, "the terminal was closed");
  return ending;
}

void Session::stay_attached() {
  const platform::Interruptions interruptions;
  const auto started = Clock::now();
  while (interruptions.count() == 0 && !interruptions.has_hung_up() &&
         platform::process_facts(pid) &&
         (seconds == 0 || wall_time < std::chrono::duration<double>(seconds))) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    wall_time = Clock::now() - started;
  }
  ending.interrupted = interruptions.count() > 0;
}

std::string last_lines(std::string_view output) {
  constexpr std::size_t kMostLines = 12;
  constexpr std::size_t kLongestLine = 300;
  const std::string plain = without_escapes(output);
  Words lines;
  for (std::string_view line : split(plain, '\n')) {
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    // A carriage return starts the line again.
    line.remove_prefix(line.rfind('\r') + 1);
    std::string text(line.substr(0, kLongestLine));
    std::ranges::replace(text, '\t', ' ');
    if (!text.empty()) lines.push_back(printable(repair_utf8(text)));
  }
  lines.erase(lines.begin(), lines.end() - std::ptrdiff_t(std::min(lines.size(), kMostLines)));
  return join(lines, "\n");
}

std::string gist_of(std::string_view complaint) {
  constexpr std::size_t kLongest = 200;
  std::string text = last_lines(trim(complaint).substr(0, kLongest));
  std::ranges::replace(text, '\n', ' ');
  return text;
}

}  // namespace emberline::record
