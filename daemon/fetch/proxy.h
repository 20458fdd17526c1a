#pragma once
#include <optional>

#include "daemon/fetch/url.h"

namespace emberline {

/// The proxy that the variable `https_proxy` or `http_proxy` names for `url`. There is none for
/// this machine, or for a host that `no_proxy` lists. It throws if the variable is malformed.
std::optional<Url> proxy_for(const Url& url);

}  // namespace emberline
