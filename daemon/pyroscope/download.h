#pragma once
#include <filesystem>
#include <string>

#include "daemon/pyroscope/client.h"

namespace emberline::pyroscope {

/// Fetches a query's merged profile into a file that is kept like any download, and returns its
/// path. What the server's labels say of the code, and all warnings, go into the file's comments.
std::filesystem::path download(const std::string& query, const Client& client);

}  // namespace emberline::pyroscope
