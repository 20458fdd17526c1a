#include "daemon/record/runtime.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/locate/file_search.h"

namespace emberline::record {
namespace {

struct KnownRuntime {
  std::string_view name;
  /// Both lists have a space on each side of every item.
  std::string_view programs;
  std::string_view endings;
};

constexpr std::array kKnownRuntimes{
    KnownRuntime{"java", " java javaw ant gradle gradlew kotlin mvn mvnw sbt scala ",
                 " .jar .java "},
    KnownRuntime{"node", " node nodejs jest mocha npm npx pnpm ts-node tsx vitest yarn ",
                 " .js .cjs .mjs .ts .cts .mts "},
    KnownRuntime{"python",
                 " python pythonw py hatch nox pdm pipenv poetry py.test pyenv pytest tox uv uvx ",
                 " .py "},
    KnownRuntime{"dotnet", " dotnet ", " .dll .csproj .fsproj .vbproj "},
    KnownRuntime{"julia", " julia ", " .jl "},
};
/// These run the command that their arguments name.
constexpr std::string_view kWrappers =
    " sh bash dash ksh zsh cmd powershell pwsh env nice nohup taskset time timeout xvfb-run ";

bool lists(std::string_view list, std::string_view item) {
  return !item.empty() && list.find(std::string(" ").append(item).append(" ")) != npos;
}

/// Counts the names of runtimes in a shell script, outside comments. `$JAVA_HOME` counts for Java.
std::string_view most_mentioned(std::string_view script) {
  std::map<std::string_view, int> mentions;
  for (const std::string_view line : split(script, '\n')) {
    if (trim(line).starts_with('#')) continue;
    std::string words(line);
    std::ranges::replace_if(
        words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, ' ');
    for (const std::string_view word : split(words, ' ')) {
      const std::string_view runtime = runtime_of_program(word);
      if (!runtime.empty()) ++mentions[runtime];
    }
  }
  const auto most = std::ranges::max_element(mentions, {}, [](auto& one) { return one.second; });
  return most == mentions.end() ? "native" : most->first;
}

/// A .NET program is built with a small native program of the same name that starts it.
bool is_dotnet_launcher(std::filesystem::path program) {
  if (program.extension() == ".exe") program.replace_extension();
  return !program.empty() && is_file(program.concat(".runtimeconfig.json"));
}

std::string text_of_shell_script(const std::filesystem::path& file) {
  const std::string ending = to_lower(file.extension().string());
  const bool is_script = lists(" .sh .bash .bat .cmd .ps1 ", ending) || !shebang_of(file).empty();
  return is_script ? read_source(file).value_or("") : "";
}

}  // namespace

std::string plain_program_name(std::string_view program) {
  static const Regex kName(R"(^(.*?)(\d+(\.\d+)*t?)?(\.(exe|cmd|bat|com))?$)", "");
  return kName.fill(to_lower(base_name(program)), R"(\1)").value_or("");
}

std::string_view runtime_of_program(std::string_view program) {
  const std::string name = plain_program_name(program);
  for (const KnownRuntime& runtime : kKnownRuntimes) {
    if (lists(runtime.programs, name)) return runtime.name;
  }
  return {};
}

std::string_view runtime_of_script(std::string_view file) {
  const std::string ending = std::filesystem::path(file).extension().string();
  for (const KnownRuntime& runtime : kKnownRuntimes) {
    if (lists(runtime.endings, ending)) return runtime.name;
  }
  return {};
}

std::vector<std::string> shebang_of(const std::filesystem::path& script) {
  const std::string text = read_source(script).value_or("");
  if (!text.starts_with("#!")) return {};
  std::vector<std::string> words;
  for (const std::string_view word : split(trim(split_lines(text)[0].substr(2)), ' ')) {
    const bool is_env = words.empty() && (base_name(word) == "env" || word.starts_with('-'));
    if (!word.empty() && !is_env) words.emplace_back(word);
  }
  return words;
}

std::string_view runtime_of_command(const std::vector<std::string>& command,
                                    const std::filesystem::path& program) {
  const std::string name = plain_program_name(command.front());
  if (name == "go") return subcommand_in(command, {"test"}) < command.size() ? "go" : "native";
  if (name == "cargo") return "native";
  if (is_dotnet_launcher(program)) return "dotnet";
  const std::vector<std::string> shebang = shebang_of(program);
  for (const std::string_view runtime :
       {runtime_of_program(name), runtime_of_script(command.front()),
        runtime_of_program(shebang.empty() ? "" : shebang.front())}) {
    if (!runtime.empty()) return runtime;
  }
  if (!lists(kWrappers, name)) return most_mentioned(text_of_shell_script(program));
  std::string text = join(command, " ");
  for (std::size_t i = 1; i < command.size(); ++i) text += "\n" + text_of_shell_script(command[i]);
  return most_mentioned(text);
}

std::string_view runtime_of_process(const platform::ProcessFacts& process) {
  const bool is_hidden = process.program.empty() && !process.command.empty();
  // Linux adds " (deleted)" to the name of a program that has been updated.
  const std::string name =
      is_hidden ? process.command.front() : process.program.filename().string();
  const std::string_view runtime = runtime_of_program(name.substr(0, name.find(' ')));
  return runtime.empty() ? "native" : runtime;
}

std::size_t subcommand_in(const std::vector<std::string>& command,
                          std::initializer_list<std::string_view> wanted) {
  for (std::size_t i = 1; i < command.size(); ++i) {
    if (lists(" -C -Z --color --config ", command[i - 1])) continue;
    if (command[i].starts_with('-') || command[i].starts_with('+')) continue;
    return std::ranges::count(wanted, command[i]) > 0 ? i : command.size();
  }
  return command.size();
}

std::string name_of_command(const std::vector<std::string>& command) {
  std::string name(base_name(command.front()));
  const std::string plain = plain_program_name(name);
  if (runtime_of_program(plain).empty() && plain != "go" && plain != "cargo") return name;
  static const Regex kPlainWord(R"([a-z][\w:.-]*)", "");
  for (std::size_t i = 1; i < command.size(); ++i) {
    const std::string_view word = std::string_view(command[i]).substr(0, command[i].find("::"));
    if (!runtime_of_script(word).empty() && !word.starts_with('-'))
      return std::string(base_name(word));
    if (command[i - 1] == "-m") return command[i];
  }
  for (std::size_t i = 1; i < std::min<std::size_t>(command.size(), 3); ++i) {
    if (!kPlainWord.matches_whole(command[i])) break;
    name += " " + command[i];
  }
  return name;
}

}  // namespace emberline::record
