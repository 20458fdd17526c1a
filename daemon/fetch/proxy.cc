#include "daemon/fetch/proxy.h"

#include <algorithm>

#include <boost/url/ipv4_address.hpp>
#include <boost/url/ipv6_address.hpp>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/platform/environment.h"
#include "daemon/fetch/system_proxy.h"

namespace emberline {
namespace {

std::string either_variable(const char* preferred, const char* other) {
  const std::string value = platform::variable(preferred);
  return value.empty() ? platform::variable(other) : value;
}

/// An IP address as a text of 32 or 128 ones and zeros. It is empty if `text` is no address.
std::string bits_of(const std::string& text) {
  const auto bits = [](const auto& address) {
    return fmt::format("{:08b}", fmt::join(address.to_bytes(), ""));
  };
  if (const auto address = boost::urls::parse_ipv4_address(text)) return bits(*address);
  const auto address = boost::urls::parse_ipv6_address(text);
  return address ? bits(*address) : "";
}

/// Whether one entry of `no_proxy` covers `url`, by Go's rules: `corp.test` covers that host and
/// those under it, and `.corp.test` only those under it.
bool is_covered_by(const Url& url, std::string_view entry) {
  const std::string host = url.host();
  if (entry == "*" || entry == host || is_in_range(host, std::string(entry))) return true;
  const std::string port = ":" + std::to_string(url.port());
  if (entry.ends_with(port)) entry.remove_suffix(port.size());
  if (entry.starts_with('*')) entry.remove_prefix(1);
  if (entry.starts_with('.')) return host.ends_with(entry);
  return !entry.empty() && ("." + host).ends_with("." + std::string(entry));
}

}  // namespace

bool is_in_range(const std::string& host, const std::string& range) {
  const std::size_t slash = range.find('/');
  if (slash == npos) return false;
  const std::string address = bits_of(host);
  const std::string network = bits_of(range.substr(0, slash));
  const auto length = parse_integer<std::size_t>(std::string_view(range).substr(slash + 1));
  return length && !address.empty() && address.size() == network.size() &&
         address.compare(0, *length, network, 0, *length) == 0;
}

std::optional<Url> proxy_for(const Url& url, const std::stop_token& stop) {
  const std::string direct =
      to_lower("localhost,127.0.0.0/8,::1," + either_variable("NO_PROXY", "no_proxy"));
  const auto covers_url = [&](std::string_view entry) { return is_covered_by(url, trim(entry)); };
  if (std::ranges::any_of(split(direct, ','), covers_url)) return std::nullopt;
  const std::string named = url.uses_tls() ? either_variable("HTTPS_PROXY", "https_proxy")
                                           : either_variable("HTTP_PROXY", "http_proxy");
  const std::string proxy = named.empty() ? system_proxy_for(url, stop) : named;
  if (proxy.empty()) return std::nullopt;
  std::optional<Url> parsed = Url::parse(proxy);
  if (parsed && !parsed->uses_tls()) return parsed;
  const char* const variable = url.uses_tls() ? "https_proxy" : "http_proxy";
  throw bad_input(fmt::format("{} must be of the form http://host:port",
                              named.empty() ? "the system's proxy" : variable));
}

}  // namespace emberline
