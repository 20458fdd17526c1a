#pragma once
#include <optional>
#include <stop_token>
#include <string>

#include "daemon/fetch/url.h"

namespace emberline {

/// The proxy that the variable `https_proxy` or `http_proxy` names for `url`, or else the one in
/// the system's settings. There is none for this machine, or for a host that `no_proxy` lists. It
/// throws if the proxy's address is malformed.
std::optional<Url> proxy_for(const Url& url, const std::stop_token& stop = {});

/// Whether `host` is an address in a range such as `10.0.0.0/8`.
bool is_in_range(const std::string& host, const std::string& range);

}  // namespace emberline
