#include "daemon/mcp/methods.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "daemon/briefs/brief.h"
#include "daemon/mcp/tools.h"

namespace emberline::mcp {

struct Cancellation {
  RequestId request_id;
};
EMBERLINE_STRUCT(Cancellation, (), (request_id))

struct ToolCall {
  std::string name;
  std::optional<Json> arguments;
};
EMBERLINE_STRUCT(ToolCall, (), (name, arguments))

namespace {

EMBERLINE_REQUEST(Initialize, "initialize", Json, Json);
EMBERLINE_REQUEST(Ping, "ping", Json, Json);
EMBERLINE_REQUEST(Discover, "server/discover", Json, Json);
EMBERLINE_REQUEST(ListTools, "tools/list", Json, Json);
EMBERLINE_REQUEST(CallTool, "tools/call", Json, Json);
EMBERLINE_NOTIFICATION(Cancelled, "notifications/cancelled", Cancellation);

constexpr std::array kHandshakeVersions{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"};
constexpr const char* kStatelessVersion = "2026-07-28";
constexpr const char* kInstructions =
    "Emberline reads profiles and puts their costs on today's source lines. Call summary first, "
    "then source or calls for a function that it names. After a change, record again and call "
    "compare: a difference that it calls noise is no evidence. The tools record nothing; in a "
    "shell, `emberline record -o FILE -- COMMAND` does, or the runtime's own profiler.";

Json server_info() { return {{"name", "emberline"}, {"version", EMBERLINE_VERSION}}; }

Json part_of(const Json& params, std::string_view pointer) {
  boost::json::error_code ignored;
  const Json* const value = params.find_pointer(pointer, ignored);
  return value == nullptr ? Json() : *value;
}

bool has_handshake(const Json& version) {
  return std::ranges::any_of(kHandshakeVersions,
                             [&](const char* known) { return version == known; });
}

/// Returns the fields that each result of the request's era starts with. Throws for an unknown era.
boost::json::object start_result(const Json& params, bool must_be_stateless = false) {
  const Json version = part_of(params, "/_meta/io.modelcontextprotocol~1protocolVersion");
  if (!must_be_stateless && (version.is_null() || has_handshake(version))) return {};
  if (version.is_string() && version != kStatelessVersion) {
    throw RpcFailure({.code = RpcCode::unsupported_version,
                      .message = "this version of the protocol is not supported",
                      .data = {{"supported", to_json(std::vector<std::string>{kStatelessVersion})},
                               {"requested", version}}});
  }
  if (!version.is_string() ||
      !part_of(params, "/_meta/io.modelcontextprotocol~1clientCapabilities").is_object()) {
    throw bad_field("_meta", "_meta needs the protocolVersion and the clientCapabilities");
  }
  boost::json::object result{{"resultType", "complete"}};
  result["_meta"].emplace_object()["io.modelcontextprotocol/serverInfo"] = server_info();
  return result;
}

/// For what does not change while the program stays the same.
Json cacheable(boost::json::object result) {
  if (!result.contains("resultType")) return result;
  result["ttlMs"] = 3'600'000;
  result["cacheScope"] = "public";
  return result;
}

boost::json::object with_capabilities(boost::json::object result) {
  result["capabilities"].emplace_object()["tools"].emplace_object();
  result["instructions"] = kInstructions;
  return result;
}

/// Models do not see JSON-RPC's errors, so a tool's failure is an answer too.
template <class Answer>
Json tool_result(boost::json::object result, Answer answer) {
  std::string text;
  try {
    text = answer();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) throw;
    const std::string argument = error.field().substr(error.field().rfind('.') + 1);
    const std::string message = error.what();
    Brief brief;
    brief.add(argument.empty() || message.starts_with(argument) ? message
                                                                : argument + ": " + message);
    text = brief.text(kLongestAnswer);
    result["isError"] = true;
  }
  result["content"].emplace_array().push_back({{"type", "text"}, {"text", to_json(text)}});
  return result;
}

auto call_tool(ProfileLibrary& library, const Json& params) {
  const boost::json::object result = start_result(params);
  const auto call = from_json<ToolCall>(params);
  if (!is_tool(call.name)) throw bad_field("name", "there is no tool " + quoted_excerpt(call.name));
  if (call.arguments && !call.arguments->is_object())
    throw bad_field("arguments", "the arguments must be an object");
  std::function<std::string(const std::stop_token&)> answer;
  try {
    answer = start_tool(library, call.name, call.arguments.value_or(boost::json::object()));
  } catch (const Error& error) {
    answer = [error](const std::stop_token&) -> std::string { throw Error(error); };
  }
  return Work{Lane::background, [result, answer](const std::stop_token& stop) {
                return tool_result(result, [&] { return answer(stop); });
              }};
}

}  // namespace

void bind_methods(Server& server, ProfileLibrary& library) {
  Router& router = server.router();
  router.request<Initialize>([](const Json& params) {
    const Json asked = part_of(params, "/protocolVersion");
    return Json(with_capabilities(
        {{"protocolVersion", has_handshake(asked) ? asked : Json(kHandshakeVersions.back())},
         {"serverInfo", server_info()}}));
  });
  router.request<Ping>([](const Json& params) { return Json(start_result(params)); });
  router.request<Discover>([](const Json& params) {
    boost::json::object result = with_capabilities(start_result(params, true));
    result["supportedVersions"].emplace_array().emplace_back(kStatelessVersion);
    return cacheable(std::move(result));
  });
  router.request<ListTools>([](const Json& params) {
    boost::json::object result = start_result(params);
    result["tools"] = describe_tools();
    return cacheable(std::move(result));
  });
  router.request<CallTool>(std::bind_front(call_tool, std::ref(library)));
  router.notification<Cancelled>(
      [&](const Cancellation& asked) { server.cancel(asked.request_id); });
}

}  // namespace emberline::mcp
