#pragma once
#include <filesystem>
#include <string_view>

// Where downloads from debuginfod are kept. gdb, perf and others use the same cache. Each function
// returns an empty path if there is no cache, or if a text from the profile is not fit for a path.
namespace emberline::debuginfod {

std::filesystem::path cache_root();

/// The folder of one build, which may hold the files `executable` and `debuginfo`. An empty file
/// there records that no server had it.
std::filesystem::path build_folder(std::string_view build_id);

/// Other clients name a source file in ways that have changed, so these have a folder of their own.
/// It keeps their names, by which an editor knows the language. `path` must be absolute.
std::filesystem::path source_file(std::string_view build_id, std::string_view path);
bool has_sources(std::string_view build_id);
/// `real` has no symbolic links in it.
bool is_fetched_source(const std::filesystem::path& real);

}  // namespace emberline::debuginfod
