#include "daemon/operations/shown_files.h"

#include <algorithm>

#include "core/locate/debuginfod_cache.h"
#include "core/locate/file_search.h"

namespace emberline {

ShownFiles::ShownFiles(const std::vector<std::filesystem::path>& workspace,
                       const PathSettings& paths, std::optional<Toolchains> libraries)
    : folders_(workspace), has_workspace_(!workspace.empty()), libraries_(std::move(libraries)) {
  for (const std::filesystem::path folder : paths.source_path) {
    if (folder.is_absolute()) folders_.push_back(folder);
    for (const std::filesystem::path& base : workspace) folders_.push_back(base / folder);
  }
  std::ranges::transform(folders_, folders_.begin(), real_path);
}

bool ShownFiles::allows(const std::filesystem::path& file) const {
  if (const auto known = known_.find(file); known != known_.end()) return known->second;
  const std::filesystem::path real = real_path(file);
  return known_[file] = std::ranges::any_of(
                            folders_, [&](const auto& root) { return is_within(real, root); }) ||
                        (libraries_ && (is_library_source(real, *libraries_) ||
                                        debuginfod::is_fetched_source(real)));
}

std::string ShownFiles::name_of(const std::filesystem::path& file) const {
  const std::filesystem::path real = real_path(file);
  const bool is_inside = has_workspace_ && is_within(real, folders_.front());
  return (is_inside ? real.lexically_relative(folders_.front()) : file).generic_string();
}

}  // namespace emberline
