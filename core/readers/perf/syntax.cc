#include "core/readers/perf/syntax.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/readers/common/affixes.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"

namespace emberline::perf {
namespace {

/// perf pads an address to this many columns, after a space or a tab.
constexpr std::size_t kAddressWidth = 16;

std::string_view last_word(std::string_view text) {
  // `trim` would also walk through the padding at the start of the line.
  while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
  return text.substr(text.rfind(' ') + 1);
}

/// Returns the part of `text` that precedes `word`, which must point into `text`.
std::string_view before(std::string_view text, std::string_view word) {
  return text.substr(0, static_cast<std::size_t>(word.data() - text.data()));
}

bool is_id(std::string_view word) { return is_digits(word) || word == "-1"; }

/// Whether `word` is `TID` or `PID/TID`.
bool is_ids(std::string_view word) {
  const std::size_t slash = word.find('/');
  return is_id(word.substr(0, slash)) && (slash == npos || is_id(word.substr(slash + 1)));
}

bool is_cpu(std::string_view word) {
  return word.starts_with('[') && word.ends_with(']') && is_ids(word.substr(1, word.size() - 2));
}

/// Returns the nanoseconds for a timestamp like `1881.469753:`.
std::optional<std::int64_t> time_of(std::string_view word) {
  if (!take_suffix(word, ":") || word.find('.') == npos || !is_digit(word[0])) return std::nullopt;
  const std::optional<Decimal> seconds = Decimal::parse(word);
  if (!seconds) return std::nullopt;
  if (const std::optional<std::int64_t> nanos = seconds->scaled(9)) return nanos;
  return word.starts_with("184467440") ? std::optional(kSummedTime) : std::nullopt;
}

/// Whether a timestamp has the six or nine decimals that perf prints, unlike the number in a
/// thread's name such as `step 1.5: io`.
bool is_full_time(std::string_view word) { return word.size() - word.find('.') > 7; }

/// Returns the first word of `text` that is a timestamp as perf prints it, or an empty view.
std::string_view find_full_time(std::string_view text) {
  std::string_view word = take_word(text);
  while (!word.empty() && !(time_of(word) && is_full_time(word))) word = take_word(text);
  return word;
}

bool starts_later_field(std::string_view word) {
  return word == "=>" || word == "insn:" || word == "ilen:" || word == "IPC:" ||
         word.starts_with("ABI:");
}

/// Removes what follows a frame's object, or its offset if it has no object. Those fields have no
/// mark of their own: page sizes, a physical address, the last branches.
std::string_view without_unmarked_fields(std::string_view frame) {
  if (frame.ends_with(')')) return frame;
  for (std::size_t at = frame.size(); at > 0 && (at = frame.rfind(" (", at - 1)) != npos;) {
    const std::string_view object = frame.substr(at + 2);
    const std::size_t close = object.rfind(") ");
    if ((object.starts_with('/') || object.starts_with('[')) && close != npos)
      return frame.substr(0, at + 2 + close + 1);
    if (close != npos) break;
  }
  return frame.substr(0, frame.find(' ', frame.find("+0x")));
}

/// Parses the command, ids and CPU. It works from the right, because the command can contain spaces
/// and digits, as in `Pool Worker 2 41/43 [001]`.
void parse_owner(std::string_view text, Header& header) {
  std::string_view mode = last_word(text);
  // `-F +tod` adds the date and the time of day: `2025-03-04 10:15:42.118000`.
  if (mode.size() > 8 && mode[2] == ':' && mode[5] == ':' && mode[8] == '.') {
    text = before(text, last_word(before(text, mode)));
    mode = last_word(text);
  }
  // `-F +misc` adds a letter for the mode, such as K for the kernel.
  const std::string_view left = last_word(before(text, mode));
  if (mode.size() == 1 && mode[0] >= 'A' && mode[0] <= 'Z' && (is_cpu(left) || is_ids(left)))
    text = before(text, mode);
  if (is_cpu(last_word(text))) text = before(text, last_word(text));
  if (const std::string_view ids = last_word(text); is_ids(ids)) {
    const std::size_t slash = ids.find('/');
    header.thread = ids.substr(slash + 1);
    header.process = slash == npos ? "" : ids.substr(0, slash);
    text = before(text, ids);
  }
  header.command = trim(text);
}

/// Parses `[PERIOD] [EVENT:] [rest]`.
void parse_after_time(std::string_view text, Header& header) {
  std::string_view rest = text;
  std::string_view word = take_word(rest);
  if (is_digits(word)) {
    std::string_view further = rest;
    const std::string_view next = take_word(further);
    // The digits may be a frame's address. They are the period only if they are followed by
    // nothing, an event, or a whole frame.
    if (next.empty() || next.ends_with(':') || (parse_frame(rest) && !trim(further).empty())) {
      header.period = parse_integer(word).value_or(-1);
      text = std::exchange(rest, further);
      word = next;
    }
  }
  if (take_suffix(word, ":")) header.event = word;
  header.rest = trim(header.event.empty() ? text : rest);
}

/// Parses what precedes the event in a header without a time. A last number there can be a thread
/// id or a period. It is the period if it follows a CPU or `PID/TID`, or is padded as perf pads a
/// period.
void parse_before_event(std::string_view text, Header& header) {
  constexpr std::size_t kPeriodWidth = 10;
  const std::string_view number = last_word(text);
  const std::string_view left = before(text, number);
  const std::string_view previous = last_word(left);
  const auto width = number.data() + number.size() - (previous.data() + previous.size());
  const bool certain = is_cpu(previous) || (is_ids(previous) && !is_id(previous));
  if (is_digits(number) && (certain || static_cast<std::size_t>(width) > kPeriodWidth)) {
    header.period = parse_integer(number).value_or(-1);
    text = left;
  }
  parse_owner(text, header);
}

}  // namespace

std::optional<Header> parse_header(std::string_view line) {
  // A timestamp settles where the other fields are. Without one, the event is the first word that
  // ends in a colon and follows an id or a CPU, or else the first that ends in a colon.
  Header header;
  std::string_view event;
  bool event_follows_id = false;
  std::string_view previous;
  std::string_view rest = line;
  for (std::string_view word; !(word = take_word(rest)).empty(); previous = word) {
    if (!word.ends_with(':')) continue;
    header.time_nanos = time_of(word);
    if (header.time_nanos) {
      if (const auto later = is_full_time(word) ? "" : find_full_time(rest); !later.empty()) {
        word = later;
        rest = line.substr(before(line, word).size() + word.size());
        header.time_nanos = time_of(word);
      }
      parse_owner(before(line, word), header);
      parse_after_time(rest, header);
      return header;
    }
    // No event's name is a number. The table that `pprof -raw` prints has such words.
    if (word.find_first_not_of("0123456789.") == word.size() - 1) continue;
    const bool follows_id = is_ids(previous) || is_cpu(previous);
    if (event_follows_id || (!event.empty() && !follows_id)) continue;
    event = word;
    event_follows_id = follows_id;
    header.rest = trim(rest);
  }
  header.event = event.substr(0, event.size() - 1);
  parse_before_event(event.empty() ? line : before(line, event), header);
  return header.command.empty() && header.thread.empty() && event.empty() ? std::nullopt
                                                                          : std::optional(header);
}

std::optional<Header> parse_bare_sample(std::string_view line) {
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view from = rest;
    const std::string_view word = take_word(rest);
    // perf pads an address to 16 columns after a space. A command that happens to be hexadecimal is
    // padded to only 16 in all.
    const std::size_t width = from.size() - rest.size();
    if (width <= kAddressWidth || !parse_integer<std::uint64_t>(word, 16)) continue;
    Header header{.rest = trim(from)};
    parse_before_event(before(line, from), header);
    return header;
  }
  return std::nullopt;
}

std::optional<FrameLine> parse_frame(std::string_view line) {
  const auto address = parse_integer<std::uint64_t>(take_word(line), 16);
  if (!address) return std::nullopt;
  FrameLine frame{.address = *address};
  std::string_view symbol = trim(line);
  const std::size_t open = last_group(symbol);
  if (open != npos && (open == 0 || symbol[open - 1] == ' ')) {
    frame.has_object = true;
    frame.object = symbol.substr(open + 1, symbol.size() - open - 2);
    symbol = trim(symbol.substr(0, open));
    take_suffix(frame.object, " (deleted)");
    frame.inlined = frame.object == "inlined";
    if (frame.inlined || frame.object == "[unknown]" || frame.object == "unknown")
      frame.object = {};
  }
  const std::size_t offset = symbol.rfind("+0x");
  if (offset != npos && parse_integer<std::uint64_t>(symbol.substr(offset + 3), 16)) {
    symbol = symbol.substr(0, offset);
  }
  if (symbol != "[unknown]") frame.symbol = symbol;
  return frame;
}

std::string_view frame_in(std::string_view rest) {
  // The frame starts at the last address. A data address or a weight comes before it.
  std::size_t start = npos;
  std::size_t end = rest.size();
  bool is_padded = false;
  bool starts_with_address = false;
  for (std::string_view left = rest; !left.empty();) {
    const std::size_t from = rest.size() - left.size();
    const std::string_view word = take_word(left);
    const std::size_t width = rest.size() - left.size() - from;
    if (start != npos && starts_later_field(word)) {
      end = from;
      break;
    }
    if ((from == 0 || width > kAddressWidth) && parse_integer<std::uint64_t>(word, 16)) {
      start = from + width - word.size();
      is_padded = from > 0 && word.size() < kAddressWidth;
      starts_with_address = starts_with_address || from == 0;
    }
  }
  if (start == npos) return {};
  const std::string_view frame = without_unmarked_fields(rest.substr(start, end - start));
  // A tracepoint's text has hexadecimal words too, so ask for one more sign of a frame.
  if (is_padded || (starts_with_address && rest.substr(0, end).find('=') == npos)) return frame;
  return parse_frame(frame).value_or(FrameLine{}).has_object ? frame : "";
}

std::string_view before_later_fields(std::string_view text) {
  for (std::string_view left = text; !left.empty();) {
    const std::string_view from = left;
    if (starts_later_field(take_word(left))) return before(text, from);
  }
  return text;
}

bool is_branch_listing(std::string_view line) {
  constexpr std::array kRemarks{
      "... not reaching sample", "mismatch of LBR data", "block ",
      "brstack does not reach",  "cannot resolve ",      "cannot fetch code"};
  if (is_instruction(line)) return true;
  if (!take_prefix(line, "\t") || parse_frame(line)) return false;
  // With `+srcline`, a tab and the source line follow a label.
  return line.substr(0, line.find('\t')).ends_with(':') ||
         std::ranges::any_of(kRemarks, [&](const char* text) { return line.starts_with(text); });
}

std::vector<FrameText> frames_of_symbol(std::string_view symbol, std::string_view object) {
  std::vector<FrameText> frames;
  const bool is_jit = object.ends_with(".map");
  for (std::size_t arrow = 0; is_jit && (arrow = symbol.find("->")) != npos && arrow > 0;) {
    frames.push_back(parse_frame_text(symbol.substr(0, arrow), FrameOrigin::symbol).frame);
    symbol.remove_prefix(arrow + 2);
  }
  frames.push_back(parse_frame_text(symbol, FrameOrigin::symbol).frame);
  return frames;
}

std::optional<SourceLine> parse_source_line(std::string_view line) {
  if (!line.starts_with("  ")) return std::nullopt;
  line = trim(line);
  SourceLine source;
  source.inlined = take_suffix(line, "(inlined)");
  line = trim(line.substr(0, line.rfind(" (discriminator ")));
  if (const std::optional<std::int32_t> number = take_line(line)) {
    source.line = *number;
  } else if (!take_suffix(line, ":?")) {
    // Where it has no line, perf prints `object[address]` or `symbol+offset`.
    const std::size_t mark = line.find_last_of("[+");
    std::string_view address = mark == npos ? "" : line.substr(mark + 1);
    take_suffix(address, "]");
    const bool fits = parse_integer<std::uint64_t>(address, 16) || (line.empty() && source.inlined);
    return fits ? std::optional(source) : std::nullopt;
  }
  if (line != "??") source.file = line;
  return source;
}

}  // namespace emberline::perf
