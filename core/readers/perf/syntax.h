#pragma once
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/readers/common/frames.h"

// Parses the three kinds of line that `perf script` prints; perf.cc has an example. Its `-F` option
// can remove any field, and nothing is quoted, so fields are recognised by their shape. All results
// point into the line. Each parser returns nothing for a line that cannot be of its kind.
namespace emberline::perf {

/// Stands for the time 18446744069.414584 and later, which perf gives to a sample that sums the
/// waits of a whole run.
inline constexpr std::int64_t kSummedTime = INT64_MAX;

/// The first line of a sample: `COMMAND [PID/]TID [[CPU]] [SECONDS:] [PERIOD] [EVENT:] [rest]`.
struct Header {
  std::string_view command;
  std::string_view process;
  std::string_view thread;
  std::optional<std::int64_t> time_nanos;
  /// How many events the sample stands for. Negative if the number is too large to hold.
  std::optional<std::int64_t> period;
  std::string_view event;
  /// A tracepoint's text, or the one frame of a sample without a call graph.
  std::string_view rest;

  /// Whether the line has enough fields to rule out other text, such as a log message.
  bool is_certain() const { return time_nanos || (!thread.empty() && !event.empty()); }
};
/// Almost any text parses as a header with only a command, so also check `is_certain`.
std::optional<Header> parse_header(std::string_view line);
/// Parses a "bare" sample: one line with no call graph, time or event. It can be recognised only by
/// the padding before its address.
std::optional<Header> parse_bare_sample(std::string_view line);

/// One frame of a call graph: `ADDRESS [symbol[+0xOFFSET]] [(object)]`.
struct FrameLine {
  std::uint64_t address = 0;
  /// The function, and the binary that contains it. Each is empty if unknown.
  std::string_view symbol;
  std::string_view object;
  /// Whether the line ends in parentheses, even if those only say `(inlined)` or `([unknown])`.
  bool has_object = false;
  bool inlined = false;
};
std::optional<FrameLine> parse_frame(std::string_view line);
/// Returns the part of `Header::rest` that is the sample's frame, or an empty view. Other fields
/// may surround it: a tracepoint's text or a data address before, and registers or a branch's
/// target after.
std::string_view frame_in(std::string_view rest);
/// Returns `text` up to the first of the fields that perf prints after a sample's last frame and
/// marks with a word, such as `insn: 48 01 c2`.
std::string_view before_later_fields(std::string_view text);

/// Whether `line` is an instruction of `-F +brstackinsn`. It starts with an address as a frame
/// does, but a tab follows that.
inline bool is_instruction(std::string_view line) {
  return line.size() > 17 && line[17] == '\t' && line[0] == '\t' &&
         line.find_first_not_of("0123456789abcdef", 1) == 17;
}
/// Whether `line` is any part of what `-F +brstackinsn` prints after a sample: an instruction, a
/// label such as `main+4:`, or a remark on a block of code that perf could not list.
bool is_branch_listing(std::string_view line);

/// Returns the frames that a symbol stands for, outermost first. There are several only in the map
/// file of a Java agent, which names a chain of inlined calls `outer->inner`.
std::vector<FrameText> frames_of_symbol(std::string_view symbol, std::string_view object);

/// The line that `-F +srcline` prints after a frame: two spaces, then `file:line [(inlined)]`.
struct SourceLine {
  std::string_view file;
  std::int32_t line = 0;
  bool inlined = false;
};
std::optional<SourceLine> parse_source_line(std::string_view line);

}  // namespace emberline::perf
