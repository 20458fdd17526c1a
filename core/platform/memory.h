#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>

namespace emberline::platform {

/// The bytes that this process may use: the machine's memory, or a container's limit if lower.
std::uint64_t usable_memory();

/// The lowest memory limit of this process's Linux control group and the groups above it, if any
/// has one. `root` is the folder that holds `proc` and `sys`.
std::optional<std::uint64_t> control_group_limit(const std::filesystem::path& root);

/// The bytes that are allocated and not yet freed. Unlike the resident size, this leaves out the
/// pages that the allocator holds in reserve. It is absent where the allocator does not count them.
std::optional<std::uint64_t> heap_bytes_in_use();

/// Asks the allocator to return its free pages to the system.
void release_free_memory();

}  // namespace emberline::platform
