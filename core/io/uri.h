#pragma once
#include <filesystem>
#include <string>
#include <string_view>

// Conversion between paths and `file:` URIs, by which editors and many profilers name files.
namespace emberline {

/// Turns the absolute path `/src/a b.c` into `file:///src/a%20b.c`. Everything but letters, digits
/// and `/-._~` is escaped, so the result is safe as the target of a Markdown link.
std::string path_to_uri(const std::filesystem::path& path);

/// Returns the path that a `file:` URI names, without any query. Other text is returned unchanged.
/// `file:///C:/a` gives `C:/a`, and `file://host/a` gives `//host/a`.
std::string uri_to_path_text(std::string_view uri);
/// The same, with this system's separators.
std::filesystem::path uri_to_path(std::string_view uri);

/// Writes each `%` that does not start an escape as `%25`. People and profilers do leave these in
/// URLs, and a strict parser refuses them.
std::string escape_stray_percents(std::string_view text);
/// Escapes everything but letters, digits and `/-._~`.
std::string percent_encoded_path(std::string_view path);
/// Replaces each escape, such as `%41`, with its byte. Any other `%` stays.
std::string percent_decoded(std::string_view text);

}  // namespace emberline
