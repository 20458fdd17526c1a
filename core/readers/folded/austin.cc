#include <algorithm>
#include <optional>

#include "core/base/text.h"
#include "core/readers/common/affixes.h"
#include "core/readers/folded/folded.h"
#include "core/readers/folded/stacks.h"
#include "core/readers/near_misses.h"

// Austin, a sampler for Python, writes folded stacks between a header and a footer. A stack starts
// with the process, and then the interpreter and thread:
//
//     # austin: 3.7.0
//     # interval: 10000
//     # mode: wall
//
//     P7;T0:7;/app/a.py:main:14;/app/a.py:parse:3 10073
//
//     # duration: 65961
//
// The mode says what the value is. `wall` and `cpu` give microseconds. `memory` gives the change of
// the process's resident bytes since the last sample. `full` gives `microseconds,is idle,change`.
//
// Austin 1 and 2 write no header, and give a frame's line a piece of its own. Their full mode gives
// `microseconds growth release`. Austin 1 also spells the owners out, and may omit the process:
//
//     P7;T7f3a;main (/app/a.py);L14;parse (/app/a.py);L3 10073
//     Process 7;Thread 7f3a;main (/app/a.py);L14 10073 4096 0
namespace emberline {
namespace {
namespace austin {

constexpr std::string_view kSignature = "# austin: ";

/// What joins a frame to its line in Austin 1 and 2.
constexpr std::string_view kLineMark = ");L";

struct Line {
  /// The frames of the process and the thread, as in `P7;T0:7`.
  std::string_view owners;
  std::string_view process;
  std::string_view thread;
  std::string_view stack;
  std::string_view values;
};

/// Returns the position of the space before a line's values: one word, or three numbers.
std::size_t find_values(std::string_view text) {
  const std::size_t last = text.rfind(' ');
  std::size_t space = last;
  for (int more = 0; more < 2; ++more) {
    const std::size_t end = space;
    space = end == npos ? npos : text.find_last_not_of("0123456789", end - 1);
    if (space == npos || space == 0 || text[space] != ' ') return last;
  }
  return space;
}

std::optional<Line> parse_line(std::string_view text) {
  text = trim(text);
  const std::size_t space = find_values(text);
  if (space == npos) return std::nullopt;
  Line line{.stack = text.substr(0, space), .values = text.substr(space + 1)};
  const auto take_id = [&] {
    const std::string_view id = line.stack.substr(0, line.stack.find(';'));
    line.stack.remove_prefix(id.size());
    return id;
  };
  if (take_prefix(line.stack, "Process ") || take_prefix(line.stack, "P")) {
    line.process = take_id();
    if (!is_digits(line.process) || !take_prefix(line.stack, ";")) return std::nullopt;
  }
  if (!take_prefix(line.stack, "Thread ") &&
      (line.process.empty() || !take_prefix(line.stack, "T")))
    return std::nullopt;
  line.thread = take_id();
  line.owners = text.substr(0, space - line.stack.size());
  return line;
}

/// Turns each `f (a.py);L3` into `f (a.py:3)`, which is one frame.
std::string with_lines_joined(std::string_view stack) {
  std::string joined;
  for (std::size_t at = 0; (at = stack.find(kLineMark)) != npos;) {
    joined.append(stack.substr(0, at));
    stack.remove_prefix(at + kLineMark.size());
    const std::string_view line = stack.substr(0, stack.find(';'));
    if (is_digits(line)) {
      joined.append(":").append(line).append(")");
      stack.remove_prefix(line.size());
    } else {
      joined.append(kLineMark);
    }
  }
  return joined.append(stack);
}

/// Returns nothing unless `text` is a number of microseconds that can be a cost.
std::optional<std::int64_t> nanos_of(std::string_view text) {
  const std::optional<std::int64_t> micros = parse_integer(text);
  return micros && *micros >= 0 ? Decimal{*micros}.scaled(3) : std::nullopt;
}

class Reader {
 public:
  explicit Reader(ReadContext& context)
      : context_(context), samples_(context.out), held_(context.out) {}

  void read() {
    context_.out.metadata().writer = "Austin";
    Lines lines = lines_of(context_);
    std::uint64_t skipped = 0;
    for (std::string_view text; lines.next(text);) {
      if (trim(text).empty()) continue;
      if (take_prefix(text, "# ")) {
        read_setting(text);
      } else if (!lines.terminated() && (awaits_footer_ || !context_.in.damage().empty())) {
        context_.warnings.skipped_incomplete("it is cut short", "line", lines.number());
      } else if (!read_sample(text)) {
        // The program's own output may come before the header.
        if (mode_.empty() && context_.out.samples().size() == 0) continue;
        context_.warnings.skipped("it is not a stack with its values", "line", lines.number());
        ++skipped;
      }
    }
    refuse_if_mostly_skipped("Austin's text", context_.out.samples().size(), skipped,
                             context_.warnings);
    if (awaits_footer_ && context_.out.samples().size() > 0)
      context_.warnings.incomplete("no `# duration` line ends it, so it may be cut short");
    stacks_.finish();
  }

 private:
  void read_setting(std::string_view text) {
    constexpr std::size_t kLongestValue = 40;
    Metadata& metadata = context_.out.metadata();
    const std::string_view key = take_word(text);
    const std::string_view value = trim(text).substr(0, kLongestValue);
    if (key == "austin:") {
      metadata.writer = "Austin " + repair_utf8(value);
      awaits_footer_ = true;
    } else if (key == "mode:") {
      mode_ = value;
    } else if (key == "interval:") {
      metadata.period = nanos_of(value).value_or(0);
      metadata.period_type = {"wall", "nanoseconds"};
    } else if (key == "duration:") {
      metadata.duration_nanos = checked_add(metadata.duration_nanos, nanos_of(value).value_or(0));
      awaits_footer_ = false;
    }
  }

  bool read_sample(std::string_view text) {
    const std::optional<Line> line = parse_line(text);
    if (!line || !set_values(line->values)) return false;
    const StackId stack =
        mode_.empty() ? stacks_.add(with_lines_joined(line->stack)) : stacks_.add(line->stack);
    samples_.add(stack, labels_of(*line));
    return true;
  }

  /// Sets nothing and returns false if the values are damaged.
  bool set_values(std::string_view values) {
    if (mode_ == "full" || (mode_.empty() && values.find(',') != npos)) return set_full(values);
    if (mode_.empty() && values.find(' ') != npos) return set_old_full(values);
    if (mode_ == "wall" || mode_ == "cpu") {
      const std::optional<std::int64_t> nanos = nanos_of(values);
      if (nanos) samples_.set(samples_.prefer(samples_.metric(mode_, "nanoseconds")), *nanos);
      return nanos.has_value();
    }
    const std::optional<std::int64_t> value = parse_integer(values);
    if (!value || *value < (mode_ == "memory" ? -INT64_MAX : 0)) return false;
    if (mode_ == "memory") {
      set_memory(*value);
      return true;
    }
    context_.warnings.note(
        "no `# mode` line says whether its values are microseconds or bytes, so they have no unit");
    samples_.set(samples_.metric("weight", "count"), *value);
    return true;
  }

  bool set_full(std::string_view values) {
    const std::vector<std::string_view> fields = split(values, ',');
    if (fields.size() != 3) return false;
    const std::optional<std::int64_t> nanos = nanos_of(fields[0]);
    const std::optional<std::int64_t> change = parse_integer(fields[2]);
    if (!nanos || !is_digits(fields[1]) || !change || *change < -INT64_MAX) return false;
    samples_.set(samples_.prefer(samples_.metric("wall", "nanoseconds")), *nanos);
    samples_.set(samples_.metric("cpu", "nanoseconds"), fields[1] == "0" ? *nanos : 0);
    set_memory(*change);
    return true;
  }

  bool set_old_full(std::string_view values) {
    const std::optional<std::int64_t> nanos = nanos_of(take_word(values));
    const std::optional<std::int64_t> growth = parse_integer(take_word(values));
    const std::optional<std::int64_t> release = parse_integer(take_word(values));
    if (!nanos || !growth || !release || *release > 0 || *release < -INT64_MAX) return false;
    samples_.set(samples_.prefer(samples_.metric("wall", "nanoseconds")), *nanos);
    // A sample has only one of the two.
    set_memory(*growth + *release);
    return true;
  }

  void set_memory(std::int64_t change) {
    samples_.set(samples_.prefer(samples_.metric("rss_growth", "bytes")), change > 0 ? change : 0);
    samples_.set(samples_.metric("rss_release", "bytes"), change < 0 ? -change : 0);
  }

  LabelSetId labels_of(const Line& line) {
    return owners_.get(line.owners, [&] {
      std::string_view thread = line.thread;
      // Nearly every program has only interpreter 0.
      take_prefix(thread, "0:");
      return samples_.thread("", line.process, thread);
    });
  }

  ReadContext& context_;
  SampleWriter samples_;
  Holdings held_;
  folded::Stacks stacks_{context_.out, held_, Spelling::file_name_line};
  TextTable<LabelSetId> owners_{held_};
  /// Empty until the header gives it.
  std::string mode_;
  bool awaits_footer_ = false;
};

}  // namespace austin
}  // namespace

bool is_austin(std::string_view head) {
  const std::size_t at = head.find(austin::kSignature);
  if (at != npos && (at == 0 || head[at - 1] == '\n' || head[at - 1] == '\r')) return true;
  // Filtering with grep loses the header. A thread's id then tells `P7;T0:7` from two functions.
  head = trim(head);
  const auto line = austin::parse_line(head.substr(0, head.find(line_end_of(head))));
  if (!line || line->thread.size() < 3 ||
      line->thread.find_first_not_of("0123456789abcdef:") != npos)
    return false;
  // Other profilers write `Thread 7f3a` too.
  return line->owners.find("Thread ") == npos || head.find(austin::kLineMark) != npos;
}

void read_austin(ReadContext& context) { austin::Reader(context).read(); }

}  // namespace emberline
