#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/cli/invocation.h"

namespace emberline {

/// What is left of a command line once its options have been applied.
struct ParsedOptions {
  std::vector<std::string> other_words;
  /// The report that an option named in pprof's way, such as `-top`.
  std::optional<Command> command;
  bool wants_help = false;
};

/// Writes each option of `arguments` to `to`, in order. Options may stand anywhere before `--`.
ParsedOptions apply_options(const std::vector<std::string>& arguments, Invocation& to);

/// The option that sets a field of the protocol, such as `--show-from` for `view.showFrom`. It is
/// empty if there is none.
std::string option_for(std::string_view field);

}  // namespace emberline
