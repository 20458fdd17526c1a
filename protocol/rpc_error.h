#pragma once

namespace emberline {

/// Error codes. The negative ones are defined by JSON-RPC, LSP and MCP, and the rest are
/// Emberline's.
enum class RpcCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialized = -32002,
  unsupported_version = -32022,
  cancelled = -32800,
  bad_input = 1001,
  over_limit = 1002,
  unknown_profile = 1003,
};

}  // namespace emberline
