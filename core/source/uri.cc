#include "core/source/uri.h"

#include <cctype>

#include <fmt/format.h>

#include "core/base/url.h"

namespace emberline {

std::string path_to_uri(const std::filesystem::path& path) {
  const std::string text = path.generic_string();
  std::string uri = text.starts_with('/') ? "file://" : "file:///";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string::npos) {
      uri += letter;
    } else {
      uri += fmt::format("%{:02X}", byte);
    }
  }
  return uri;
}

std::filesystem::path uri_to_path(std::string_view uri) {
  // Java, and the editors written in it, leave out the empty host.
  if (uri.starts_with("file:/") && !uri.starts_with("file://"))
    return percent_decoded(uri.substr(5));
  return path_of_url(uri);
}

}  // namespace emberline
