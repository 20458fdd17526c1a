#include <algorithm>

#include <fmt/format.h>

#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"
#include "core/readers/dumps/dumps.h"

// DTrace prints the keys of an entry and then its value. Only that number ends the entry, since a
// blank line also stands between two stacks. This is `@[execname, stack(), ustack()]`:
//
//     CPU     ID                    FUNCTION:NAME
//       1  60817                        :tick-10s
//
//       catalog
//                   unix`trap+0x74
//
//                   catalog`main+0x28a
//                     3
namespace emberline {
namespace {

constexpr std::size_t kFrameIndentation = 14;
/// A 32-bit key, such as a pid, is right-aligned to this column. A value's column is further right.
constexpr std::size_t kNumericKeyWidth = 9;
/// A string key is padded to 50 columns, and a value to 17.
constexpr std::size_t kWidthWithValue = 67;
constexpr std::size_t kMostDtraceKeys = 16;

/// `text` is a line without its indentation.
bool is_dtrace_frame(std::string_view text) {
  return text.find('`') != npos || parse_address(text);
}

/// Whether the line is like `1  60817  :tick-10s`, which says that a probe fired.
bool names_probe(std::string_view text) {
  const std::string_view cpu = take_word(text);
  const std::string_view id = take_word(text);
  return is_digits(cpu) && is_digits(id) && text.find(':') != npos;
}

class DtraceReader {
 public:
  explicit DtraceReader(ReadContext& context) : context_(context), lines_(lines_of(context)) {}

  void read() {
    out_.metadata().writer = "DTrace";
    samples_.count_metric();
    for (std::string_view line; lines_.next(line);) read_line(line);
    if (!frames_.empty() || !labels_.empty())
      context_.warnings.skipped_incomplete("it has no value", "line", lines_.number());
  }

 private:
  void read_line(std::string_view line) {
    const std::string_view text = trim(line);
    if (text.empty()) return;
    const auto indentation = static_cast<std::size_t>(text.data() - line.data());
    const std::optional<std::int64_t> number = parse_integer(text);
    if (indentation == 0 || names_probe(text)) return read_message(text);
    if (text.starts_with("value ") && text.find(" Distribution ") != npos) {
      if (!frames_.empty())
        context_.warnings.skipped("its value is a histogram", "line", lines_.number());
      return forget_entry();
    }
    const bool is_row_of_histogram = text.find(" |") != npos && !is_dtrace_frame(text);
    if (is_row_of_histogram) return;
    if (number && (!frames_.empty() || line.size() != kNumericKeyWidth)) {
      samples_.set(0, *number);
      samples_.add(out_.stacks().from_leaf(frames_), out_.label_set(labels_));
      return forget_entry();
    }
    if (is_dtrace_frame(text) || indentation >= kFrameIndentation) {
      frames_.push_back(locations_.get(text, [&] { return location_of(text); }));
      return check_depth(frames_.size());
    }
    read_keys(text);
  }

  /// An entry with no stack has its value on the line of its keys, in a column of its own.
  void read_keys(std::string_view text) {
    const std::size_t gap = text.rfind("          ");
    const bool has_value =
        gap != npos && is_digits(trim(text.substr(gap))) && text.size() >= kWidthWithValue;
    if (has_value || labels_.size() == kMostDtraceKeys) return;
    labels_.push_back(
        out_.text_label(labels_.empty() ? "key" : fmt::format("key{}", labels_.size() + 1), text));
  }

  void read_message(std::string_view text) {
    if (text.starts_with("dtrace: ") && text.find(" drop") != npos)
      context_.warnings.note("DTrace dropped data, so costs may be too low; raise `-x aggsize`");
    if (!frames_.empty()) context_.warnings.skipped("it has no value", "line", lines_.number());
    forget_entry();
  }

  void forget_entry() {
    frames_.clear();
    labels_.clear();
  }

  /// A frame is ``module`name+0x1a``, ``module`0x7f10`` or `0x7f10`.
  LocationId location_of(std::string_view text) {
    SymbolBuilder& symbols = out_.symbols();
    const std::size_t tick = text.find('`');
    const MappingId mapping = symbols.module(tick == npos ? "" : text.substr(0, tick));
    text.remove_prefix(tick + 1);
    if (parse_address(text)) return symbols.location({}, mapping);
    return intern_native_location(symbols, {std::string(text.substr(0, text.rfind("+0x")))},
                                  mapping);
  }

  ReadContext& context_;
  ProfileBuilder& out_ = context_.out;
  Lines lines_;
  SampleWriter samples_{out_};
  Holdings held_{out_};
  TextTable<LocationId> locations_{held_};
  // These describe the entry that is being read.
  std::vector<LocationId> frames_;
  std::vector<Label> labels_;
};

}  // namespace

bool is_dtrace(std::string_view head) {
  if (head.find('`') == npos && head.find("FUNCTION:NAME") == npos) return false;
  bool follows_frame = false;
  for (const std::string_view line : head_lines(head)) {
    const std::string_view text = trim(line);
    if (text.empty()) continue;
    const bool has_indentation = text.data() != line.data();
    if (follows_frame && has_indentation && is_digits(text)) return true;
    follows_frame = has_indentation && is_dtrace_frame(text);
  }
  return false;
}

void read_dtrace(ReadContext& context) { DtraceReader(context).read(); }

}  // namespace emberline
