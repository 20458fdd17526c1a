#pragma once
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/codec.h"
#include "protocol/lsp.h"
#include "protocol/rpc_error.h"

// Parses and builds the messages of JSON-RPC 2.0. The params and results inside them stay raw JSON.
namespace emberline {

struct RpcError {
  RpcCode code = RpcCode::internal_error;
  std::string message;
  /// The field of the params that is at fault, if one is.
  std::string field;
  /// Further facts that the protocol asks for. It is not used together with `field`.
  Json data;
};

/// Is thrown by a handler whose error has a code of its own.
struct RpcFailure : std::runtime_error {
  explicit RpcFailure(RpcError what) : std::runtime_error(what.message), error(std::move(what)) {}
  RpcError error;
};

/// Converts any `std::exception` to the error that the client is sent.
RpcError to_rpc_error(const std::exception_ptr& thrown);

/// A message from the client. It is a request if it has a method and an id, a notification if it
/// has only a method, and a response to one of the daemon's requests if it has no method.
struct Message {
  std::optional<RequestId> id;
  std::string method;
  /// Missing or null params become an empty object.
  Json params;
  /// Set if the message is malformed. `id` is still set if it could be read.
  std::optional<RpcError> error;
  /// The parts of a batch. It has an `error` too, for a protocol that has no batches.
  std::vector<Message> batch;
};

/// Reports bad input in `Message::error` instead of throwing.
Message parse_message(std::string_view body);

/// These return the JSON text of a response, without framing. `result` is JSON text too.
std::string result_message(const RequestId& id, std::string result);
std::string error_message(const std::optional<RequestId>& id, const RpcError& error);
/// Returns the JSON text of a request or, if there is no id, of a notification. `params` is
/// JSON text, and is left out if it is `null`.
std::string call_message(const std::optional<RequestId>& id, std::string_view method,
                         std::string_view params);

}  // namespace emberline
