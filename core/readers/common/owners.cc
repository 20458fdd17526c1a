#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/readers/common/affixes.h"
#include "core/readers/common/frames.h"

// The root frames by which profilers name a thread or a process. Each parser is given what follows
// the prefix in its row of the table.
namespace emberline {
namespace {

/// Removes an id like `(123)` from the start of `text`, and returns it without the parentheses.
std::optional<std::string_view> take_id(std::string_view& text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == npos || !is_digit(text[1])) return std::nullopt;
  const std::string_view id = text.substr(1, close - 1);
  text.remove_prefix(close + 1);
  return id;
}

/// `(8)`, `(8): name`, `(8)-name` or `(8) CPU=5ms (name)`.
std::optional<Owner> thread_by_id(std::string_view text) {
  const std::optional<std::string_view> id = take_id(text);
  if (!id) return std::nullopt;
  if (take_prefix(text, ": ") || take_prefix(text, "-")) return Owner{.name = text, .id = *id};
  if (text.starts_with(" CPU=")) text.remove_prefix(std::min(text.find(' ', 1), text.size()));
  const bool named = take_prefix(text, " (") && take_suffix(text, ")");
  return Owner{.name = named ? text : "", .id = *id};
}

/// `8`.
std::optional<Owner> thread_by_number(std::string_view text) {
  return is_digits(text) ? std::optional(Owner{.id = text}) : std::nullopt;
}

/// Nothing: the frame stands for no thread in particular.
std::optional<Owner> any_thread(std::string_view text) {
  return text.empty() ? std::optional(Owner{}) : std::nullopt;
}

/// `main tid=8]` or `tid=8]`.
std::optional<Owner> thread_in_brackets(std::string_view text) {
  const std::size_t tid = text.rfind("tid=");
  if (tid == npos || !take_suffix(text, "]")) return std::nullopt;
  return Owner{.name = trim(text.substr(0, tid)), .id = text.substr(tid + 4)};
}

/// `7` or `7:"python app.py"`.
std::optional<Owner> process_with_command(std::string_view text) {
  const std::size_t colon = text.find(":\"");
  if (!is_digits(text.substr(0, colon))) return std::nullopt;
  std::string_view command = colon == npos ? "" : text.substr(colon + 2);
  take_suffix(command, "\"");
  return Owner{true, command, text.substr(0, colon)};
}

/// `app (7) Args: -v`.
std::optional<Owner> process_with_arguments(std::string_view text) {
  text = text.substr(0, text.find(" Args:"));
  const std::size_t open = text.find(" (");
  std::string_view rest = open == npos ? "" : text.substr(open + 1);
  const std::optional<std::string_view> id = take_id(rest);
  return id ? std::optional(Owner{true, text.substr(0, open), *id}) : std::nullopt;
}

struct OwnerForm {
  std::string_view prefix;
  std::optional<Owner> (*parse)(std::string_view rest);
  std::string_view writer;
};

constexpr std::array kOwnerForms{
    OwnerForm{"thread ", thread_by_id, "py-spy"},
    OwnerForm{"process ", process_with_command, "py-spy"},
    OwnerForm{"[", thread_in_brackets, "async-profiler"},
    OwnerForm{"tid:", thread_by_number, "Python's profiling.sampling"},
    OwnerForm{"ThreadId", thread_by_id, "tracing-flame"},
    OwnerForm{"all-threads", any_thread, "tracing-flame"},
    OwnerForm{"Thread ", thread_by_id, "PerfView"},
    OwnerForm{"Process ", process_with_arguments, "PerfView"},
    OwnerForm{"Process32 ", process_with_arguments, "PerfView"},
    OwnerForm{"Process64 ", process_with_arguments, "PerfView"},
};

}  // namespace

std::optional<Owner> parse_owner(std::string_view frame) {
  for (const OwnerForm& form : kOwnerForms) {
    if (frame.empty() || frame[0] != form.prefix[0] || !take_prefix(frame, form.prefix)) continue;
    std::optional<Owner> owner = form.parse(frame);
    if (owner) owner->writer = form.writer;
    return owner;
  }
  return std::nullopt;
}

}  // namespace emberline
