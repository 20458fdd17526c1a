#include "core/locate/debuginfod_cache.h"

#include "core/base/text.h"
#include "core/locate/file_search.h"
#include "core/platform/environment.h"

namespace emberline::debuginfod {
namespace {

/// The other clients clear out old files whose names start with `source`.
constexpr const char* kSourceFolder = "source-tree";

}  // namespace

std::filesystem::path cache_root() {
  if (const std::string named = platform::variable("DEBUGINFOD_CACHE_PATH"); !named.empty())
    return named;
  std::error_code ignored;
  const std::filesystem::path home = platform::home_folder();
  if (!home.empty() && is_directory(home / ".debuginfod_client_cache", ignored))
    return home / ".debuginfod_client_cache";
  const std::filesystem::path caches = platform::cache_folder();
  return caches.empty() ? caches : caches / "debuginfod_client";
}

std::filesystem::path build_folder(std::string_view build_id) {
  constexpr std::size_t kShortestId = 16;
  constexpr std::size_t kLongestId = 128;
  if (build_id.size() < kShortestId || build_id.size() > kLongestId) return {};
  const std::string id = to_lower(build_id);
  const std::filesystem::path root = cache_root();
  return root.empty() || id.find_first_not_of("0123456789abcdef") != npos ? std::filesystem::path()
                                                                          : root / id;
}

std::filesystem::path source_file(std::string_view build_id, std::string_view path) {
  using namespace std::string_view_literals;
  const std::filesystem::path folder = build_folder(build_id);
  if (folder.empty() || !path.starts_with('/') || path.find_first_of("\\:\0"sv) != npos) return {};
  // An absolute path in its normal form has no `..`, and so stays within the folder.
  const std::filesystem::path plain = std::filesystem::path(path).lexically_normal();
  return plain.has_filename() ? folder / kSourceFolder / plain.relative_path()
                              : std::filesystem::path();
}

bool has_sources(std::string_view build_id) {
  const std::filesystem::path folder = build_folder(build_id);
  std::error_code ignored;
  return !folder.empty() && is_directory(folder / kSourceFolder, ignored);
}

bool is_fetched_source(const std::filesystem::path& real) {
  if (cache_root().empty()) return false;
  const std::filesystem::path root = real_path(cache_root());
  const std::filesystem::path inner = real.lexically_relative(root);
  return !inner.empty() && !build_folder(inner.begin()->string()).empty() &&
         is_within(real, root / *inner.begin() / kSourceFolder);
}

}  // namespace emberline::debuginfod
