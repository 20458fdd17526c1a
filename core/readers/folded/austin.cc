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
namespace emberline {
namespace {
namespace austin {

constexpr std::string_view kSignature = "# austin: ";

struct Line {
  /// The first two frames, as in `P7;T0:7`.
  std::string_view owners;
  std::string_view stack;
  std::string_view values;
};

std::optional<Line> parse_line(std::string_view text) {
  text = trim(text);
  const std::size_t space = text.rfind(' ');
  const std::size_t thread = text.find(';');
  if (!text.starts_with('P') || space == npos || thread > space ||
      !is_digits(text.substr(1, thread - 1)) || text[thread + 1] != 'T') {
    return std::nullopt;
  }
  const std::size_t end = std::min(text.find(';', thread + 1), space);
  return Line{text.substr(0, end), text.substr(end, space - end), text.substr(space + 1)};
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
    samples_.add(stacks_.add(line->stack), labels_of(line->owners));
    return true;
  }

  /// Sets nothing and returns false if the values are damaged.
  bool set_values(std::string_view values) {
    if (mode_ == "full" || (mode_.empty() && values.find(',') != npos)) return set_full(values);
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

  void set_memory(std::int64_t change) {
    samples_.set(samples_.prefer(samples_.metric("rss_growth", "bytes")), change > 0 ? change : 0);
    samples_.set(samples_.metric("rss_release", "bytes"), change < 0 ? -change : 0);
  }

  LabelSetId labels_of(std::string_view owners) {
    return owners_.get(owners, [&] {
      const std::size_t end = owners.find(';');
      std::string_view thread = owners.substr(end + 2);
      // Nearly every program has only interpreter 0.
      take_prefix(thread, "0:");
      return samples_.thread("", owners.substr(1, end - 1), thread);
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
  if (!line) return false;
  const std::string_view thread = line->owners.substr(line->owners.find(';') + 2);
  return thread.size() >= 3 && thread.find_first_not_of("0123456789abcdef:") == npos;
}

void read_austin(ReadContext& context) { austin::Reader(context).read(); }

}  // namespace emberline
