#include "protocol/message.h"

#include <boost/json/parser.hpp>
#include <fmt/format.h>

#include "core/io/json_repairs.h"

namespace emberline {
namespace {

namespace json = boost::json;

/// The limit on nesting. No real message comes near it, and recursion this deep fits a thread's
/// stack.
constexpr std::size_t kDeepest = 512;

/// Bounds the memory of one message. A parsed value takes 24 bytes for as little as 2 bytes of
/// text, and a request's params are copied.
constexpr std::size_t kMostValues = 1'000'000;

/// Estimates the number of values before parsing, by counting commas and closing brackets.
bool has_too_many_values(std::string_view body) {
  std::size_t count = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const char c = body[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (c == ',' && !in_string) ++count;
    if ((c == ']' || c == '}') && !in_string) ++count;
  }
  return count > kMostValues;
}

/// Fills `value`, and returns what is wrong with the text, if anything.
std::optional<RpcError> parse_body(std::string_view body, Json& value) try {
  if (has_too_many_values(body))
    return RpcError{RpcCode::over_limit, "the message has more than 1,000,000 values"};
  json::parse_options options;
  options.max_depth = kDeepest;
  json::parser parser({}, options);
  json::error_code failed;
  std::size_t read = parser.write(body.data(), body.size(), failed);
  if (failed && body.find("\\ud") != body.npos) {
    // JavaScript can send half of a surrogate pair, for example when a selection ends inside an
    // emoji. The parser refuses that, so it is repaired and parsed again.
    std::string repaired(body);
    JsonRepairs().apply(repaired, repaired.size());
    parser.reset();
    read = parser.write(repaired.data(), repaired.size(), failed);
  }
  if (failed == json::error::too_deep)
    return RpcError{RpcCode::over_limit, "the message is nested more than 512 levels deep"};
  if (failed) {
    return RpcError{RpcCode::parse_error, "the message is not JSON: " + failed.message() +
                                              " at byte " + std::to_string(read)};
  }
  value = parser.release();
  return std::nullopt;
} catch (const std::bad_alloc&) {
  return to_rpc_error(std::current_exception());
}

RpcCode code_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::bad_input:
      return RpcCode::bad_input;
    case ErrorKind::bad_argument:
      return RpcCode::invalid_params;
    case ErrorKind::over_limit:
      return RpcCode::over_limit;
    case ErrorKind::unknown_profile:
      return RpcCode::unknown_profile;
    case ErrorKind::cancelled:
      return RpcCode::cancelled;
  }
  return RpcCode::internal_error;
}

/// Fills `message`, and returns what is wrong with it, if anything.
std::string read_envelope(Json& value, Message& message) {
  json::object* object = value.if_object();
  if (object == nullptr) return "a message must be one JSON object; batches are not supported";
  if (const Json* id = object->if_contains("id"); id != nullptr && !id->is_null()) {
    if (!id->is_int64() && !id->is_string()) return "id must be a whole number or a string";
    message.id = from_json<RequestId>(*id);
  }
  if ((*object)["jsonrpc"] != "2.0") return "jsonrpc must be \"2.0\"";
  const Json* method = object->if_contains("method");
  if (method == nullptr && (object->contains("result") || object->contains("error"))) return {};
  if (method == nullptr || !method->is_string() || method->get_string().empty()) {
    return "method must be the name of a method";
  }
  message.method = from_json<std::string>(*method);
  message.params = std::move((*object)["params"]);
  if (message.params.is_null()) message.params.emplace_object();
  return {};
}

Message to_message(Json& value) {
  Message message;
  if (std::string problem = read_envelope(value, message); !problem.empty())
    message.error = {RpcCode::invalid_request, std::move(problem)};
  return message;
}

}  // namespace

RpcError to_rpc_error(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const RpcFailure& failure) {
    return failure.error;
  } catch (const Error& error) {
    return {code_of(error.kind()), error.what(), error.field()};
  } catch (const std::bad_alloc&) {
    return {RpcCode::over_limit, "there is not enough memory for this request"};
  } catch (const std::exception& error) {
    return {RpcCode::internal_error, std::string("internal error: ") + error.what()};
  }
}

Message parse_message(std::string_view body) {
  Json value;
  if (std::optional<RpcError> error = parse_body(body, value)) return {.error = std::move(error)};
  Message message = to_message(value);
  if (!value.is_array()) return message;
  for (Json& part : value.get_array()) message.batch.push_back(to_message(part));
  return message;
}

std::string result_message(const RequestId& id, std::string result) {
  // A large result is extended in place, since a copy would need new pages of memory.
  result.insert(0, R"({"jsonrpc":"2.0","id":)" + serialize_json(id) + R"(,"result":)");
  result += '}';
  return result;
}

std::string error_message(const std::optional<RequestId>& id, const RpcError& error) {
  json::object body{{"code", static_cast<int>(error.code)}, {"message", to_json(error.message)}};
  if (!error.field.empty()) body["data"].emplace_object()["field"] = to_json(error.field);
  if (!error.data.is_null()) body["data"] = error.data;
  return fmt::format(R"({{"jsonrpc":"2.0","id":{},"error":{}}})", serialize_json(id),
                     serialize_json<Json>(std::move(body)));
}

std::string call_message(const std::optional<RequestId>& id, std::string_view method,
                         std::string_view params) {
  std::string text = R"({"jsonrpc":"2.0","method":)" + serialize_json(method);
  if (id) text += R"(,"id":)" + serialize_json(*id);
  if (params != "null") text.append(R"(,"params":)").append(params);
  return text + "}";
}

}  // namespace emberline
