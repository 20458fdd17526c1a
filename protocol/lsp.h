#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "protocol/describe.h"

// The parts of LSP's base protocol that the server itself needs.
namespace emberline {

using RequestId = std::variant<std::int64_t, std::string>;
using ProgressToken = RequestId;

struct CancelParams {
  RequestId id;
};
EMBERLINE_STRUCT(CancelParams, (), (id))
EMBERLINE_NOTIFICATION(CancelRequest, "$/cancelRequest", CancelParams);

enum class ProgressKind { begin, report, end };
EMBERLINE_ENUM(ProgressKind, begin, report, end)

/// One step of a progress report. It serves for LSP's begin, report and end messages alike.
struct WorkDone {
  ProgressKind kind = ProgressKind::report;
  std::optional<std::string> title;
  std::optional<std::string> message;
  std::optional<std::uint32_t> percentage;
};
EMBERLINE_STRUCT(WorkDone, (), (kind, title, message, percentage))

struct ProgressParams {
  ProgressToken token;
  WorkDone value;
};
EMBERLINE_STRUCT(ProgressParams, (), (token, value))
EMBERLINE_NOTIFICATION(Progress, "$/progress", ProgressParams);

using BaseMethods = MethodList<CancelRequest, Progress>;

}  // namespace emberline
