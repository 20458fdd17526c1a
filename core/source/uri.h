#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace emberline {

/// A `file:` URI with all but letters, digits and `/-._~` escaped, so that it is safe in Markdown.
std::string path_to_uri(const std::filesystem::path& path);

/// The path of a `file:` URI; any other text is taken to be a path already.
std::filesystem::path uri_to_path(std::string_view uri);

}  // namespace emberline
