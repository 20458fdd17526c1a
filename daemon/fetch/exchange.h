#pragma once
#include <memory>
#include <stop_token>
#include <string>

#include "core/base/error.h"
#include "daemon/fetch/reply.h"

// What all kinds of request have in common.
namespace emberline {

/// Sends a request, and follows its redirects. `request` is left as the last one that was sent. Its
/// headers stay with their own server, as credentials do.
std::unique_ptr<HttpReply> follow_redirects(HttpRequest& request, const HttpReply::Tick& tick,
                                            const std::stop_token& stop);

/// Up to `size` bytes of the body. If the connection breaks, it gives what came before that.
std::string read_start(HttpReply& reply, std::size_t size);

/// The error for a reply with an unwanted status, with the start of its text if that is readable.
Error refusal(HttpReply& reply);

}  // namespace emberline
