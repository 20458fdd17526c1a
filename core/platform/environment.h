#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Environment variables, and the folders that each system sets aside for a user.
namespace emberline::platform {

/// The value of an environment variable. One that is not set is empty.
std::string variable(const char* name);

/// The items of a list in the form of `PATH`, without the empty ones.
std::vector<std::string> split_path_list(std::string_view list);

/// The user's home folder, or an empty path if the environment names none.
std::filesystem::path home_folder();
/// Where programs keep files that can be made again, or an empty path if there is no such folder.
std::filesystem::path cache_folder();

}  // namespace emberline::platform
