#include "core/readers/perf/perf.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/readers/common/affixes.h"
#include "core/readers/near_misses.h"
#include "core/readers/perf/events.h"
#include "core/readers/perf/places.h"
#include "core/readers/perf/syntax.h"
#include "core/readers/perf/waits.h"

// `perf script` prints each sample as a header, then its frames from the leaf outwards, each after
// a tab, and then a blank line. With `-F +srcline`, a source line follows each frame:
//
//     raymarch 17770  1881.469753:    3344481 cpu-clock:
//                 1f5c histogram+0x51c (/app/raymarch)
//       /app/src/main.cpp:38
//                 134e main+0x14e (/app/raymarch)
//       /app/src/main.cpp:64
//
// If no call graph was recorded, a sample is one line, with its only frame at the end of the
// header. Any field can be left out, even the whole header, so the file's head is surveyed first.
// syntax.h parses single lines, and this file groups them into samples.
namespace emberline {
namespace {

using perf::Header;

bool is_indented(std::string_view line) { return line.starts_with('\t') || line.starts_with(' '); }

/// Whether a line is almost certainly a frame. Any line that starts with a hexadecimal word parses
/// as one, such as `add a flag (#12)`. So this also asks for perf's padding or for an object that
/// is like a binary's name, and rules out a folded stack.
bool is_clearly_frame(std::string_view line) {
  const std::optional<perf::FrameLine> frame = perf::parse_frame(line);
  if (!frame || line.find(';') <= line.find(' ')) return false;
  // perf pads an address to 16 columns, after a tab.
  std::string_view rest = line;
  take_word(rest);
  if (line[0] == '\t' && line.size() - rest.size() == 17) return true;
  const std::string_view object = frame->object;
  return frame->has_object && (object.empty() || object.find_first_of("/[.") == 0 ||
                               object.find(".so") != npos || object.starts_with("vmlinux"));
}

/// perf's own header lines start with `#`, and `-F +srccode` prints source code after a `|`. But so
/// may the name of a thread. `--show-round-events` prints a record that has no header.
bool is_comment(std::string_view line) {
  if (line == "PERF_RECORD_FINISHED_ROUND") return true;
  if (!line.starts_with('#') && !line.starts_with('|')) return false;
  const Header header = perf::parse_header(line).value_or(Header{});
  const bool like_comment = line.starts_with("# ") || line.starts_with('|');
  return header.thread.empty() || (like_comment ? !header.time_nanos : !header.is_certain());
}

/// Whether `line` has only fields that follow a call graph, such as ` insn: 48 01 c2`.
bool has_only_later_fields(std::string_view line) {
  if (line.starts_with('\t')) return perf::is_branch_listing(line);
  return line.size() > 1 && line[0] == ' ' && line[1] != ' ' &&
         perf::before_later_fields(line).empty();
}

/// Whether a header would make a sample alone, even in a file with no call graphs.
bool is_whole_sample(const Header& header) {
  const std::string_view frame = perf::frame_in(header.rest);
  if (!header.time_nanos) {
    // A log's `worker 3 error: bad input` parses too, since `bad` is hexadecimal.
    return !frame.empty() && (frame.ends_with(')') || frame.substr(0, frame.find(' ')).size() > 5);
  }
  return !frame.empty() || (!header.thread.empty() && !header.event.empty());
}

/// Whether nearly every line of `head` is a bare sample; see `perf::parse_bare_sample`.
bool has_bare_samples(std::string_view head) {
  std::size_t samples = 0;
  std::size_t others = 0;
  for (const std::string_view line : head_lines(head)) {
    if (trim(line).empty() || is_comment(line) || perf::parse_source_line(line) ||
        perf::is_branch_listing(line))
      continue;
    const bool bare = !line.starts_with('\t') && perf::parse_bare_sample(line) &&
                      !perf::parse_header(line).value_or(Header{}).is_certain();
    ++(bare ? samples : others);
    // Give up early. In a file with call graphs, the first line is already something else.
    if (others > samples / 100) return false;
  }
  return samples > 0;
}

/// What the file's head shows about the fields that were printed.
struct Layout {
  bool has_headers = false;
  bool has_frames = false;
  /// Whether the head has the comments of `--header`.
  bool has_preamble = false;
  /// The headers that would make a sample alone.
  std::size_t certain_headers = 0;
  std::size_t other_lines = 0;
};

/// Stops early once it has seen a header above a frame, which settles every question.
Layout survey(std::string_view head) {
  Layout layout;
  std::optional<Header> header_above;
  for (const std::string_view line : head_lines(head)) {
    layout.has_preamble = layout.has_preamble || line.starts_with("# captured on");
    if (trim(line).empty() || is_comment(line) || has_only_later_fields(line)) continue;
    const std::optional<Header> header =
        line.starts_with('\t') ? std::nullopt : perf::parse_header(line);
    const bool certain = header && header->is_certain();
    if (!certain && (is_clearly_frame(line) || (header_above && header_above->is_certain() &&
                                                is_indented(line) && perf::parse_frame(line)))) {
      layout.has_frames =
          layout.has_frames || is_indented(line) || (header_above && header_above->is_certain());
      layout.has_headers = layout.has_headers || header_above;
      if (layout.has_frames && layout.has_headers) break;
      header_above.reset();
    } else if (!perf::parse_source_line(line) || certain) {
      header_above = header;
      ++(certain && is_whole_sample(*header) ? layout.certain_headers : layout.other_lines);
    }
  }
  layout.has_headers = layout.has_headers || layout.certain_headers > 0;
  return layout;
}

class PerfReader {
 public:
  explicit PerfReader(ReadContext& context)
      : context_(context),
        bare_(has_bare_samples(head_of(context.in))),
        has_headers_(survey(head_of(context.in)).has_headers),
        lines_(lines_of(context)),
        samples_(context.out),
        held_(context.out),
        places_(context.out.symbols(), held_),
        events_(samples_, held_) {}

  void read() {
    for (std::string_view line; lines_.next(line);) {
      if (!lines_.terminated() && is_cut(line)) {
        skip_incomplete_sample();
        if (is_indented(line) && (line.starts_with('\t') || !sample_.has_header_frame))
          in_sample_ = false;
      } else if (lines_.terminated() || !trim(line).empty()) {
        read_line(line);
      }
    }
    if (in_sample_ && !after_blank_ && lacks_outer_frames()) {
      skip_incomplete_sample();
      in_sample_ = false;
    }
    end_sample();
    refuse_if_mostly_skipped("the output of `perf script`",
                             frames_printed_ + context_.out.samples().size(), skipped_,
                             context_.warnings);
    events_.report(context_.warnings);
    waits_.finish(context_.warnings);
    context_.out.stacks().rename_locations(places_.locations());
  }

 private:
  /// What the header says about the sample that is being read.
  struct Sample {
    std::string event;
    std::optional<std::int64_t> period;
    std::optional<std::int64_t> time;
    LabelSetId labels{};
    /// Whether this is a sample even if no frame follows the header.
    bool certain = false;
    /// Whether a blank line came before the first frame. Blank lines then do not end the sample.
    bool double_spaced = false;
    /// Whether the header ended in a frame. If a call graph follows, it replaces that frame.
    bool has_header_frame = false;
  };

  /// Whether the last line, which has no newline, was cut short. The signs are a damaged stream, a
  /// line that is the start of a known one, or the lack of the `(object)` that earlier frames had.
  bool is_cut(std::string_view line) {
    if (trim(line).empty()) return line.starts_with('\t') && !after_blank_;
    if (is_comment(line) || has_only_later_fields(line) || stands_for_blank_line(line))
      return false;
    if (!context_.in.damage().empty() || places_.starts_known_line(line)) return true;
    if (!is_indented(line) && !sample_.has_header_frame)
      return !frames_.empty() && !is_clearly_frame(line);
    if (perf::parse_source_line(perf::before_later_fields(line))) return false;
    const Header header = perf::parse_header(line).value_or(Header{});
    return objects_printed_ &&
           !(header.is_certain() ? perf::frame_in(header.rest) : trim(line)).ends_with(')');
  }

  /// Whether the last sample was cut short between two lines. Its missing blank line is no proof,
  /// since editors remove blank lines from the end of a file, so compare it with earlier samples.
  bool lacks_outer_frames() {
    if (sample_.has_header_frame) return false;
    if (frames_.empty()) return previous_had_chain_;
    const bool only_last_lacks_source = frames_.back().source == 0 && sources_printed_ > 0 &&
                                        sources_printed_ + 1 == frames_printed_;
    return only_last_lacks_source || places_.is_unlikely_root(frames_.back());
  }

  void read_line(std::string_view line) {
    if (line.starts_with('\t') && !perf::is_instruction(line) && add_frame(line)) return;
    if (trim(line).empty()) {
      if (frames_.empty() || sample_.has_header_frame) sample_.double_spaced = has_headers_;
      after_blank_ = true;
      return;
    }
    if (is_comment(line)) return read_comment(line);
    if (has_only_later_fields(line)) {
      after_blank_ = true;
      return;
    }
    if (!frames_.empty() && line.starts_with("  ") && add_source(line)) return;
    const std::optional<Header> header =
        bare_ ? perf::parse_bare_sample(line) : perf::parse_header(line);
    const bool certain = header && (bare_ || header->is_certain());
    if (!certain && stands_for_blank_line(line)) {
      after_blank_ = true;
      return;
    }
    if (!certain && (is_indented(line) || is_clearly_frame(line)) && add_frame(line)) return;
    if (certain || (header && !is_indented(line) && (after_blank_ || !in_sample_))) {
      start_sample(*header);
    } else if (!frames_.empty() || context_.out.samples().size() > 0 || is_indented(line)) {
      // Unindented text before the first sample is taken for log output, and gets no warning.
      skipped("neither a sample's header nor a frame");
    }
  }

  void read_comment(std::string_view line) {
    constexpr std::size_t kLongestVersion = 40;
    if (take_prefix(line, "# perf version : "))
      context_.out.metadata().writer = "perf " + repair_utf8(trim(line).substr(0, kLongestVersion));
  }

  /// Fields such as `+brstack` and `+phys_addr` fill the line that is otherwise blank after a call
  /// graph. They start with a space, where a frame starts with a tab and its source line with two
  /// spaces.
  bool stands_for_blank_line(std::string_view line) const {
    const std::size_t indent = line.find_first_not_of(' ');
    return frames_have_tabs_ && in_sample_ && (!after_blank_ || sample_.double_spaced) &&
           !frames_.empty() && !sample_.has_header_frame && indent != 0 && indent != 2 &&
           !is_clearly_frame(line);
  }

  /// Returns false if `line` is not the source line of the frame above.
  bool add_source(std::string_view line) {
    // With no call graph, the sample's remaining fields follow on this line.
    if (sample_.has_header_frame && line[2] != ' ') line = perf::before_later_fields(line);
    // A right-aligned header starts with spaces too, but it contains ": ". Keep such lines out of
    // `places_`, which would cache every one of them.
    if (line.find(": ") != npos) return false;
    const std::optional<std::uint32_t> source = places_.source(line);
    if (!source) return false;
    frames_.back().source = *source;
    ++sources_printed_;
    after_blank_ = false;
    return true;
  }

  /// Returns false if `line` is not a frame.
  bool add_frame(std::string_view line) {
    const std::optional<std::uint32_t> frame = places_.frame(line);
    if (!frame) return false;
    if (std::exchange(after_blank_, false) && !sample_.double_spaced) end_sample();
    if (!in_sample_ && has_headers_) {
      skipped("a frame with no header above it");
      return true;
    }
    in_sample_ = true;
    if (std::exchange(sample_.has_header_frame, false)) frames_.clear();
    frames_.push_back({*frame});
    ++frames_printed_;
    if (frames_.size() > kMaxStackDepth) check_depth(frames_.size());
    objects_printed_ = objects_printed_ || line.ends_with(')');
    frames_have_tabs_ = line[0] == '\t';
    return true;
  }

  void start_sample(const Header& header) {
    end_sample();
    after_blank_ = false;
    waits_.read(header);
    // Options like `--show-mmap-events` print records that have a header but are not samples.
    if (header.rest.starts_with("PERF_RECORD_") || header.event.starts_with("PERF_RECORD_")) return;
    const bool certain = bare_ || header.is_certain();
    // If earlier headers had times, a line without one is damaged or is not a header.
    if (!header.time_nanos && times_printed_)
      return skipped("neither a sample's header nor a frame");
    if (header.period.value_or(0) < 0) return skipped("its period is too large");
    in_sample_ = true;
    header_line_ = lines_.number();
    if (header.event != sample_.event) sample_.event = header.event;
    sample_.period = header.period;
    sample_.time = header.time_nanos;
    sample_.double_spaced = false;
    set_thread(header);
    const std::string_view own = certain ? perf::frame_in(header.rest) : "";
    sample_.has_header_frame = !own.empty();
    objects_printed_ = objects_printed_ || own.ends_with(')');
    if (sample_.has_header_frame) frames_.push_back({places_.frame(own).value()});
    sample_.certain = header.time_nanos || (certain && header.rest.empty());
  }

  void set_thread(const Header& header) {
    // Most samples are of the same thread as the one before.
    std::string_view key = thread_key_;
    if (take_prefix(key, header.command) && take_prefix(key, "\n") &&
        take_prefix(key, header.process) && take_prefix(key, "/") && key == header.thread) {
      return;
    }
    thread_key_.assign(header.command)
        .append("\n")
        .append(header.process)
        .append("/")
        .append(header.thread);
    sample_.labels = threads_.get(thread_key_, [&] {
      return samples_.thread(header.command, header.process, header.thread);
    });
  }

  void end_sample() {
    if (in_sample_ && (sample_.certain || !frames_.empty())) {
      add_sample();
    } else if (in_sample_ && context_.out.samples().size() > 0) {
      context_.warnings.skipped("neither a sample's header nor a frame", "line", header_line_);
      ++skipped_;
    }
    in_sample_ = false;
    frames_.clear();
  }

  void add_sample() {
    events_.set_values(sample_.event, sample_.period, !frames_.empty());
    times_printed_ = times_printed_ || sample_.time;
    previous_had_chain_ = !frames_.empty() && !sample_.has_header_frame;
    stack_.clear();
    places_.add_stack(frames_, stack_);
    waits_.add_sample(context_.out.stacks().from_leaf(stack_), sample_.labels);
  }

  void skip_incomplete_sample() {
    context_.warnings.skipped_incomplete("its sample is cut short", "line", lines_.number());
  }
  void skipped(std::string_view why) {
    context_.warnings.skipped(why, "line", lines_.number());
    ++skipped_;
  }

  ReadContext& context_;
  bool bare_;
  bool has_headers_;
  Lines lines_;
  SampleWriter samples_;
  Holdings held_;
  perf::Places places_;
  perf::Events events_;
  perf::Waits waits_{context_.out, samples_, held_};
  TextTable<LabelSetId> threads_{held_};
  std::uint64_t skipped_ = 0;
  // What the samples so far looked like, for recognising damaged lines and a cut.
  bool objects_printed_ = false;
  bool times_printed_ = false;
  bool frames_have_tabs_ = false;
  std::uint64_t frames_printed_ = 0;
  std::uint64_t sources_printed_ = 0;
  /// Whether the previous sample had a call graph.
  bool previous_had_chain_ = false;

  // These describe the sample that is being read.
  Sample sample_;
  bool in_sample_ = false;
  bool after_blank_ = false;
  std::uint64_t header_line_ = 0;
  std::vector<perf::Printed> frames_;
  std::vector<LocationId> stack_;
  std::string thread_key_;
};

}  // namespace

bool is_perf_script(std::string_view head) {
  const Layout layout = survey(head);
  return ((layout.has_frames || layout.has_preamble) && layout.other_lines == 0) ||
         (layout.has_frames && layout.has_headers) ||
         layout.certain_headers * 4 > layout.other_lines || has_bare_samples(head);
}

void read_perf_script(ReadContext& context) { PerfReader(context).read(); }

}  // namespace emberline
