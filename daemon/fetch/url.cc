#include "daemon/fetch/url.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <arpa/inet.h>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/url.h"
#include "core/io/decimal.h"
#include "daemon/fetch/fetch.h"

namespace emberline {
namespace {

using std::string_view;

std::string encode_unsafe(string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    encoded +=
        c > ' ' && c < 0x7f ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

/// The text before `://`, in lower case; empty if there is none.
std::string scheme_of(string_view text) {
  const std::size_t end = text.find("://");
  return end == npos || text.find_first_of("/?#") < end ? "" : to_lower(text.substr(0, end));
}

bool set_authority(Url& url, string_view authority) {
  if (const std::size_t at = authority.rfind('@'); at != npos) {
    url.credentials = percent_decoded(authority.substr(0, at));
    if (url.credentials.find(':') == npos) url.credentials += ':';
    authority.remove_prefix(at + 1);
  }
  url.port = url.tls ? 443 : 80;
  const std::size_t colon = authority.rfind(':');
  if (colon != npos && !authority.ends_with(']')) {
    url.port = parse_integer<std::uint16_t>(authority.substr(colon + 1)).value_or(0);
    // As for `go tool pprof`, `:6060` is this machine.
    authority = colon == 0 ? "localhost" : authority.substr(0, colon);
  }
  const bool is_ipv6 = authority.starts_with('[') && authority.ends_with(']');
  url.host = to_lower(is_ipv6 ? authority.substr(1, authority.size() - 2) : authority);
  const string_view allowed =
      is_ipv6 ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz.-_";
  return url.port != 0 && !url.host.empty() && url.host.find_first_not_of(allowed) == npos;
}

/// `text` is a path, a query or both; a relative path starts from the current one's folder.
void set_target(Url& url, string_view text) {
  text = text.substr(0, text.find('#'));
  const std::size_t mark = text.find('?');
  url.query = mark == npos ? "" : encode_unsafe(text.substr(mark + 1));
  const std::string path = encode_unsafe(text.substr(0, mark));
  if (path.starts_with('/')) {
    url.path = path;
  } else if (!path.empty()) {
    url.path = std::filesystem::path(url.path).replace_filename(path).lexically_normal().string();
  }
}

std::string variable(const char* lower, const char* upper) {
  for (const char* name : {upper, lower}) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return {};
}

/// Whether `host` is an address in a range such as `10.0.0.0/8`.
bool is_in_range(const std::string& host, string_view range) {
  const std::size_t slash = range.find('/');
  const int family = host.find(':') == npos ? AF_INET : AF_INET6;
  std::array<unsigned char, 16> address{};
  std::array<unsigned char, 16> network{};
  const auto bits = parse_integer<unsigned>(range.substr(slash + 1));
  if (slash == npos || !bits || *bits > 128 ||
      inet_pton(family, host.c_str(), address.data()) != 1 ||
      inet_pton(family, std::string(range.substr(0, slash)).c_str(), network.data()) != 1) {
    return false;
  }
  for (unsigned bit = 0; bit < *bits; ++bit) {
    if (((address[bit / 8] ^ network[bit / 8]) & 0x80 >> bit % 8) != 0) return false;
  }
  return true;
}

bool is_excepted(const Url& url, string_view entry) {
  if (entry == "*" || entry == url.host || is_in_range(url.host, entry)) return true;
  const std::string port = ":" + std::to_string(url.port);
  if (entry.ends_with(port)) entry.remove_suffix(port.size());
  if (entry.starts_with('*')) entry.remove_prefix(1);
  if (entry.starts_with('.')) return url.host.ends_with(entry);
  return !entry.empty() && ("." + url.host).ends_with("." + std::string(entry));
}

}  // namespace

bool is_url(string_view text) {
  const std::string scheme = scheme_of(text);
  const string_view authority = text.substr(0, text.find_first_of("/?"));
  const bool has_port =
      authority.find(':') != npos && Url::parse(text) && !authority.ends_with(']');
  const bool fits = scheme.empty()
                        ? has_port && authority.find('@') == npos
                        : scheme == "http" || scheme == "https" || scheme == "https+insecure";
  std::error_code ignored;
  return fits && !std::filesystem::exists(text, ignored);
}

std::optional<Url> Url::parse(string_view text) {
  text = trim(text);
  const std::string scheme = scheme_of(text);
  if (!scheme.empty()) text.remove_prefix(scheme.size() + 3);
  Url url;
  url.check_certificate = scheme != "https+insecure";
  url.tls = scheme == "https" || !url.check_certificate;
  if (!url.tls && !scheme.empty() && scheme != "http") return std::nullopt;
  const std::size_t end = std::min(text.find_first_of("/?#"), text.size());
  if (!set_authority(url, text.substr(0, end))) return std::nullopt;
  set_target(url, text.substr(end));
  return url;
}

std::optional<Url> Url::follow(string_view location) const {
  std::optional<Url> next = *this;
  if (location.starts_with("//")) {
    next = parse((tls ? "https:" : "http:") + std::string(location));
  } else if (!scheme_of(location).empty()) {
    next = parse(location);
  } else {
    set_target(*next, location);
  }
  if (!next) return next;
  next->check_certificate = check_certificate || next->host != host;
  const bool same_server = next->host == host && next->port == port && next->tls == tls;
  if (same_server && next->credentials.empty()) next->credentials = credentials;
  return next;
}

std::string Url::authority(bool always_port) const {
  const std::string name = host.find(':') == npos ? host : "[" + host + "]";
  return always_port || port != (tls ? 443 : 80) ? fmt::format("{}:{}", name, port) : name;
}

std::optional<std::string> Url::parameter(string_view name) const {
  for (const string_view pair : split(query, '&')) {
    if (pair.starts_with(std::string(name) + "="))
      return percent_decoded(pair.substr(name.size() + 1));
  }
  return std::nullopt;
}

void Url::set_parameter(string_view name, string_view value) {
  std::vector<std::string> pairs;
  for (const string_view pair : split(query, '&')) {
    if (!pair.empty() && pair.substr(0, pair.find('=')) != name) pairs.emplace_back(pair);
  }
  pairs.push_back(fmt::format("{}={}", name, value));
  query = join(pairs, "&");
}

std::optional<Url> proxy_for(const Url& url) {
  const std::string proxy =
      url.tls ? variable("https_proxy", "HTTPS_PROXY") : variable("http_proxy", "HTTP_PROXY");
  const std::string exceptions =
      to_lower("localhost,127.0.0.0/8,::1," + variable("no_proxy", "NO_PROXY"));
  const auto excepts = [&](string_view entry) { return is_excepted(url, trim(entry)); };
  if (proxy.empty() || std::ranges::any_of(split(exceptions, ','), excepts)) return std::nullopt;
  std::optional<Url> parsed = Url::parse(proxy);
  if (!parsed || parsed->tls) {
    throw bad_input(fmt::format("{} must be of the form http://host:port",
                                url.tls ? "https_proxy" : "http_proxy"));
  }
  return parsed;
}

}  // namespace emberline
