#pragma once
#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/codec.h"
#include "protocol/lsp.h"
#include "protocol/rpc_error.h"

// JSON-RPC 2.0's envelopes.
namespace emberline {

struct RpcError {
  RpcCode code = RpcCode::internal_error;
  std::string message;
  /// The field of the params that is at fault, if one is.
  std::string field;
};

RpcError to_rpc_error(const std::exception_ptr& thrown);

/// What a client sent. With an id it is a request; with no method either, an answer to ours.
struct Message {
  std::optional<RequestId> id;
  std::string method;
  Json params;
  /// Set if it is none of those.
  std::optional<RpcError> error;
};

Message parse_message(std::string_view body);

std::string result_message(const RequestId& id, Json result);
std::string error_message(const std::optional<RequestId>& id, const RpcError& error);
/// A request, or without an id a notification.
std::string call_message(const std::optional<RequestId>& id, std::string_view method, Json params);

}  // namespace emberline
