#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// The processes that are running on this machine.
namespace emberline::platform {

struct ProcessFacts {
  std::int32_t id = 0;
  /// Its executable. It is empty if the system does not tell us, as for another user's process.
  std::filesystem::path program;
  /// Its command line, with its own name first. Only Linux tells it.
  std::vector<std::string> command;
};

/// It is absent if there is no such process, or it has ended.
std::optional<ProcessFacts> process_facts(std::int32_t id);
std::vector<std::int32_t> process_ids();
std::int32_t own_process_id();

}  // namespace emberline::platform
