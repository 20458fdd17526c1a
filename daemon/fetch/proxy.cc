#include "daemon/fetch/proxy.h"

#include <algorithm>

#include <boost/asio/ip/network_v4.hpp>
#include <boost/asio/ip/network_v6.hpp>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/platform/environment.h"

namespace emberline {
namespace {

std::string either_variable(const char* preferred, const char* other) {
  const std::string value = platform::variable(preferred);
  return value.empty() ? platform::variable(other) : value;
}

/// Whether `host` is an address in a range such as `10.0.0.0/8`.
bool is_in_range(const std::string& host, const std::string& range) {
  namespace ip = boost::asio::ip;
  boost::system::error_code error;
  const ip::address address = ip::make_address(host, error);
  if (error) return false;
  if (address.is_v4()) {
    const ip::network_v4 network = ip::make_network_v4(range, error);
    return !error &&
           ip::network_v4(address.to_v4(), network.prefix_length()).network() == network.network();
  }
  const ip::network_v6 network = ip::make_network_v6(range, error);
  return !error &&
         ip::network_v6(address.to_v6(), network.prefix_length()).network() == network.network();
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

std::optional<Url> proxy_for(const Url& url) {
  const std::string proxy = url.uses_tls() ? either_variable("HTTPS_PROXY", "https_proxy")
                                           : either_variable("HTTP_PROXY", "http_proxy");
  const std::string direct =
      to_lower("localhost,127.0.0.0/8,::1," + either_variable("NO_PROXY", "no_proxy"));
  const auto covers_url = [&](std::string_view entry) { return is_covered_by(url, trim(entry)); };
  if (proxy.empty() || std::ranges::any_of(split(direct, ','), covers_url)) return std::nullopt;
  std::optional<Url> parsed = Url::parse(proxy);
  if (!parsed || parsed->uses_tls()) {
    throw bad_input(fmt::format("{} must be of the form http://host:port",
                                url.uses_tls() ? "https_proxy" : "http_proxy"));
  }
  return parsed;
}

}  // namespace emberline
