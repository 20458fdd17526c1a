#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Environment variables, and the folders that each system sets aside for a user.
namespace emberline::platform {

/// The value of an environment variable. One that is not set is empty.
std::string variable(const char* name);
/// Sets a variable, or without a value removes it. No other thread may be using the environment.
void set_variable(const char* name, const std::optional<std::string>& value);

/// Names and their values.
using Variables = std::vector<std::pair<std::string, std::string>>;
/// This process's environment. Windows ignores the case of names, and there they are in upper case.
Variables all_variables();

/// The items of a list in the form of `PATH`, without the empty ones.
std::vector<std::string> split_path_list(std::string_view list);

/// The user's home folder, or an empty path if the environment names none.
std::filesystem::path home_folder();
/// Where programs keep files that can be made again, or an empty path if there is no such folder.
/// `XDG_CACHE_HOME` overrides it on every system.
std::filesystem::path cache_folder();

}  // namespace emberline::platform
