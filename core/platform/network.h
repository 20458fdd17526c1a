#pragma once
#include <filesystem>
#include <vector>

namespace emberline::platform {

/// Readies the C library for looking up host names. It may be called any number of times.
void prepare_name_lookup();

/// The files in which the system may keep its trusted certificates, the most likely first.
std::vector<std::filesystem::path> certificate_bundles();

}  // namespace emberline::platform
