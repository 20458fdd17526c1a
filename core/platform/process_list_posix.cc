#include <array>
#include <cstdlib>
#include <fstream>

#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#endif

#include "core/platform/process_list.h"

namespace emberline::platform {

#ifdef __APPLE__

std::optional<ProcessFacts> process_facts(std::int32_t id) {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  if (proc_pidpath(id, path.data(), path.size()) <= 0) return std::nullopt;
  return ProcessFacts{id, path.data()};
}

std::vector<std::int32_t> process_ids() {
  constexpr std::size_t kMostProcesses = 100'000;
  std::vector<std::int32_t> ids(kMostProcesses);
  proc_listallpids(ids.data(), static_cast<int>(ids.size() * sizeof(pid_t)));
  std::erase(ids, 0);
  return ids;
}

#else

std::optional<ProcessFacts> process_facts(std::int32_t id) {
  const std::filesystem::path folder = "/proc/" + std::to_string(id);
  std::error_code hidden;
  ProcessFacts facts{id, std::filesystem::read_symlink(folder / "exe", hidden)};
  std::ifstream words(folder / "cmdline");
  for (std::string word; std::getline(words, word, '\0');) facts.command.push_back(word);
  // A process that has ended has neither, and nor has a thread of the kernel.
  if (facts.program.empty() && facts.command.empty()) return std::nullopt;
  return facts;
}

std::vector<std::int32_t> process_ids() {
  std::vector<std::int32_t> ids;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", missing)) {
    const long id = std::strtol(entry.path().filename().c_str(), nullptr, 10);
    if (id > 0) ids.push_back(static_cast<std::int32_t>(id));
  }
  return ids;
}

#endif

std::int32_t own_process_id() { return getpid(); }

}  // namespace emberline::platform
