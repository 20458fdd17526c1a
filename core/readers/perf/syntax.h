#pragma once
#include <cstdint>
#include <optional>
#include <string_view>

// The three kinds of line that `perf script` prints. `-F` can remove any field of them.
namespace emberline::perf {

/// `COMM [PID/]TID [[CPU]] [SECONDS:] [PERIOD] [EVENT:] [rest]`
struct Header {
  std::string_view command;
  std::string_view process;
  std::string_view thread;
  std::optional<std::int64_t> time_nanos;
  /// Negative if it is too large.
  std::optional<std::int64_t> period;
  std::string_view event;
  /// A tracepoint's text, or the one frame of a sample without a call graph.
  std::string_view rest;

  /// Whether it could hardly be anything else, such as a line of a log.
  bool is_certain() const { return time_nanos || (!thread.empty() && !event.empty()); }
};
std::optional<Header> parse_header(std::string_view line);
/// A sample with no call graph, time or event, which only the padding of its address gives away.
std::optional<Header> parse_bare_sample(std::string_view line);

/// `ADDRESS [symbol[+0xOFFSET]] [(object)]`
struct FrameLine {
  std::uint64_t address = 0;
  /// Both are empty if unknown.
  std::string_view symbol;
  std::string_view object;
  bool has_object = false;
  bool inlined = false;
};
std::optional<FrameLine> parse_frame(std::string_view line);
/// The frame at the end of a header; empty if there is none.
std::string_view frame_in(std::string_view rest);

/// `  file:line [(inlined)]`, which follows a frame.
struct SourceLine {
  std::string_view file;
  std::int32_t line = 0;
  bool inlined = false;
};
std::optional<SourceLine> parse_source_line(std::string_view line);

}  // namespace emberline::perf
