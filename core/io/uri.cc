#include "core/io/uri.h"

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

namespace emberline {

std::string path_to_uri(const std::filesystem::path& path) {
  const std::string text = path.generic_string();
  // On Windows, the root of `//host/share/a` has the name `//host`, and that of `C:/a` is `C:`.
  const bool has_host = path.has_root_name() && text.starts_with("//");
  const char* const start = has_host ? "file:" : text.starts_with('/') ? "file://" : "file:///";
  return start + percent_encoded_path(text);
}

std::string percent_encoded_path(std::string_view path) {
  return boost::urls::encode(path, boost::urls::unreserved_chars + '/');
}

// Profilers write these URIs without escaping spaces or letters outside ASCII, and a file's name
// may hold a `#`. A URL parser would refuse the former and cut the path at the latter.
std::string uri_to_path_text(std::string_view uri) {
  if (!uri.starts_with("file:/")) return std::string(uri);
  uri.remove_prefix(uri.find('/'));
  // Java, and the editors that are written in it, leave out the `//` of the empty host.
  if (uri.starts_with("//")) uri.remove_prefix(2);
  if (uri.starts_with("localhost/")) uri.remove_prefix(uri.find('/'));
  std::string path = percent_decoded(uri.substr(0, uri.find('?')));
  const auto has_drive = [&](std::size_t at) {
    return path.size() > at + 1 && path[at + 1] == ':';
  };
  if (!path.starts_with('/')) return has_drive(0) ? path : "//" + path;
  return has_drive(1) ? path.substr(1) : path;
}

std::filesystem::path uri_to_path(std::string_view uri) {
  return std::filesystem::path(uri_to_path_text(uri)).make_preferred();
}

std::string escape_stray_percents(std::string_view text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    escaped += text[at];
    if (text[at] == '%' && !boost::urls::make_pct_string_view(text.substr(at, 3))) escaped += "25";
  }
  return escaped;
}

std::string percent_decoded(std::string_view text) {
  return boost::urls::pct_string_view(escape_stray_percents(text)).decode();
}

}  // namespace emberline
