#include "daemon/fetch/url.h"

#include <algorithm>
#include <filesystem>

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "daemon/fetch/fetch.h"

namespace emberline {
namespace {

namespace urls = boost::urls;

constexpr std::string_view kInsecureScheme = "https+insecure";

/// The text before `://`, in lower case. It is empty if there is none.
std::string scheme_of(std::string_view text) {
  const std::size_t end = text.find("://");
  return end == npos || text.find_first_of("/?#") < end ? "" : to_lower(text.substr(0, end));
}

/// Escapes the characters outside `allowed`, and keeps the escapes that `text` already has.
std::string escaped(std::string_view text, const urls::grammar::lut_chars& allowed) {
  // `urls::encode` always escapes a `%`, so it gets only the text between them.
  const std::string valid = escape_stray_percents(text);
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(valid, '%')) {
    pieces.push_back(urls::encode(piece, allowed));
  }
  return join(pieces, "%");
}

/// Parses a URL or a relative reference, after escaping what people leave unescaped: spaces,
/// brackets in a query, an `@` in a password. The fragment is dropped.
std::optional<urls::url> parse_reference(std::string_view text) {
  text = text.substr(0, text.find('#'));
  std::string strict;
  if (!scheme_of(text).empty() || text.starts_with("//")) {
    strict = text.substr(0, text.find("//") + 2);
    text.remove_prefix(strict.size());
    std::string_view authority = text.substr(0, text.find_first_of("/?"));
    text.remove_prefix(authority.size());
    if (const std::size_t at = authority.rfind('@'); at != npos) {
      strict += escaped(authority.substr(0, at), urls::pchars - '@') + "@";
      authority.remove_prefix(at + 1);
    }
    strict += (authority.starts_with(':') ? "localhost" : "") + to_lower(authority);
  }
  strict += escaped(text, urls::pchars + '/' + '?');
  const auto parsed = urls::parse_uri_reference(strict);
  return parsed ? std::optional<urls::url>(*parsed) : std::nullopt;
}

}  // namespace

bool is_url(std::string_view text) {
  const std::string scheme = scheme_of(text);
  const std::string_view authority = text.substr(0, text.find_first_of("/?"));
  // `c:1` is a file on a drive of Windows.
  const bool is_host_and_port = !std::filesystem::path(text).has_root_name() &&
                                authority.find(':') != npos && authority.find('@') == npos &&
                                !authority.ends_with(']') && Url::parse(text);
  const bool fits = scheme.empty()
                        ? is_host_and_port
                        : scheme == "http" || scheme == "https" || scheme == kInsecureScheme;
  std::error_code ignored;
  return fits && !std::filesystem::exists(text, ignored);
}

std::optional<Url> Url::parse(std::string_view text) {
  text = trim(text);
  const auto url = parse_reference((scheme_of(text).empty() ? "http://" : "") + std::string(text));
  return url ? checked(*url) : std::nullopt;
}

std::optional<Url> Url::checked(urls::url url) {
  Url result;
  const std::string scheme = to_lower(std::string(url.scheme()));
  result.checks_certificate_ = scheme != kInsecureScheme;
  if (scheme != "http" && scheme != "https" && scheme != kInsecureScheme) return std::nullopt;
  // A URL's grammar allows escapes and punctuation in a host, which no name in the DNS has.
  const bool has_usable_host =
      url.host_type() == urls::host_type::ipv6 ||
      (!url.encoded_host().empty() &&
       std::ranges::all_of(url.encoded_host(), urls::unreserved_chars - '~'));
  if (!has_usable_host || (url.has_port() && url.port_number() == 0)) return std::nullopt;
  url.set_scheme(scheme == "http" ? "http" : "https");
  result.url_ = std::move(url);
  return result;
}

std::optional<Url> Url::follow(std::string_view location) const {
  const std::optional<urls::url> reference = parse_reference(location);
  urls::url resolved;
  if (!reference || !urls::resolve(url_, *reference, resolved)) return std::nullopt;
  std::optional<Url> next = checked(std::move(resolved));
  if (!next) return next;
  next->checks_certificate_ = checks_certificate_ || next->host() != host();
  if (is_same_server(*next) && url_.has_userinfo() && !next->url_.has_userinfo()) {
    next->url_.set_encoded_userinfo(url_.encoded_userinfo());
  }
  return next;
}

Url Url::below(std::string_view more) const {
  std::string encoded(url_.encoded_path());
  if (!encoded.ends_with('/')) encoded += '/';
  Url longer = *this;
  longer.url_.set_encoded_path(encoded + urls::encode(more, urls::unreserved_chars + '/'));
  return longer;
}

int Url::port() const {
  if (url_.has_port()) return url_.port_number();
  return uses_tls() ? 443 : 80;
}

std::string Url::authority(bool always_port) const {
  const std::string name(url_.encoded_host());
  return always_port || port() != (uses_tls() ? 443 : 80) ? fmt::format("{}:{}", name, port())
                                                          : name;
}

std::optional<std::string> Url::parameter(std::string_view name) const {
  const urls::params_view parameters = urls::url_view(url_).params();
  const auto found = parameters.find(name);
  return found == parameters.end() ? std::nullopt : std::optional((*found).value);
}

void Url::set_parameter(std::string_view name, std::string_view value) {
  url_.params().erase(name);
  url_.params().append({name, value});
}

std::string Url::target() const {
  return (url_.encoded_path().empty() ? "/" : "") + std::string(url_.encoded_target());
}

std::string Url::text() const {
  return (uses_tls() ? "https://" : "http://") + authority() + target();
}

}  // namespace emberline
