#pragma once
#include <stdexcept>
#include <stop_token>
#include <string>

namespace emberline {

/// The cause of an `Error`, for code that must react to it without reading its message.
enum class ErrorKind {
  bad_input,        ///< A file or a server gave something unusable.
  bad_argument,     ///< The caller asked for something that makes no sense.
  over_limit,       ///< Going on would pass one of the `Limits`.
  unknown_profile,  ///< No open profile has the id that the caller gave.
  cancelled,        ///< The result is not wanted any more. This is not a failure to report.
};

/// The one exception that the core throws on purpose. Its message is for the user: it names the
/// cause and, where there is one, the way out. The server and the command line catch it.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, std::string field = {})
      : std::runtime_error(message), kind_(kind), field_(std::move(field)) {}

  ErrorKind kind() const { return kind_; }
  /// The request's field at fault, such as `view.focus`; empty if there is none.
  const std::string& field() const { return field_; }

 private:
  ErrorKind kind_;
  std::string field_;
};

/// An error in the data being read. The loader puts the input's name in front of the message, which
/// is why such messages call the input "it": "it has no metric".
inline Error bad_input(const std::string& message) { return {ErrorKind::bad_input, message}; }

/// A mistake in one field of a request. Users never see field names, so `message` must make sense
/// without it. A client may put its own name for the field in front, such as `--show-from`.
inline Error bad_field(const std::string& field, const std::string& message) {
  return {ErrorKind::bad_argument, message, field};
}

/// Throws an `Error` of kind `cancelled` if a stop was requested. Long loops call this regularly.
inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error(ErrorKind::cancelled, "cancelled");
}

}  // namespace emberline
