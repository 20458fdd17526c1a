#pragma once
#include "daemon/mcp/profile_library.h"

// The Model Context Protocol, in both its eras. The older one opens with `initialize`. The newer
// has no handshake, and names its version in each request. A client may mix the two, so nothing is
// remembered from one request to the next.
namespace emberline::mcp {

/// The server must have `Dialect::mcp`. The library must outlive its tasks.
void bind_methods(Server& server, ProfileLibrary& library);

}  // namespace emberline::mcp
