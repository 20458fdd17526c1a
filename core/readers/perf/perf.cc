#include "core/readers/perf/perf.h"

#include <algorithm>

#include "core/readers/perf/places.h"
#include "core/readers/perf/syntax.h"

namespace emberline {
namespace {

using perf::Header;

bool is_indented(std::string_view line) { return line.starts_with('\t') || line.starts_with(' '); }

/// Whether a line is a frame beyond much doubt.
bool is_clearly_frame(std::string_view line) {
  const std::optional<perf::FrameLine> frame = perf::parse_frame(line);
  // perf pads an address to 16 columns, after a tab.
  const bool padded = line.size() >= 17 && line[0] == '\t' && line[16] != ' ' &&
                      (line.size() == 17 || line[17] == ' ');
  return frame && (frame->has_object || padded) && line.find(';') > line.find(' ');
}

/// `-F +srccode` prints the source after a bar.
bool is_comment(std::string_view line) { return line.starts_with('#') || line.starts_with('|'); }

bool has_bare_samples(std::string_view head) {
  std::size_t samples = 0;
  std::size_t others = 0;
  for (const std::string_view line : head_lines(head)) {
    if (trim(line).empty() || is_comment(line) || perf::parse_source_line(line)) continue;
    const bool bare = !line.starts_with('\t') && perf::parse_bare_sample(line) &&
                      !perf::parse_header(line).value_or(Header{}).is_certain();
    ++(bare ? samples : others);
    // A call graph has a header, or a blank line and a tab, before its frames.
    if (others > samples / 100) return false;
  }
  return samples > 0;
}

/// What the start of a file shows of its layout.
struct Layout {
  bool has_headers = false;
  bool has_frames = false;
  std::size_t certain_headers = 0;
  std::size_t other_lines = 0;
};

Layout survey(std::string_view head) {
  Layout layout;
  std::optional<Header> above;
  for (const std::string_view line : head_lines(head)) {
    if (trim(line).empty() || is_comment(line)) continue;
    const std::optional<Header> header =
        line.starts_with('\t') ? std::nullopt : perf::parse_header(line);
    const bool certain = header && header->is_certain();
    if (!certain && (is_clearly_frame(line) || (above && above->is_certain() && is_indented(line) &&
                                                perf::parse_frame(line)))) {
      layout.has_frames = layout.has_frames || is_indented(line) || (above && above->is_certain());
      layout.has_headers = layout.has_headers || above;
      above.reset();
    } else if (!perf::parse_source_line(line) || certain) {
      above = header;
      const bool whole = certain && (!perf::frame_in(header->rest).empty() ||
                                     (header->time_nanos && !header->event.empty()));
      ++(whole ? layout.certain_headers : layout.other_lines);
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
        count_(samples_.count_metric()) {}

  void read() {
    for (std::string_view line; lines_.next(line);) {
      if (!lines_.terminated() && is_cut(line)) {
        skip_incomplete_sample();
        if (is_indented(line) && (line.starts_with('\t') || !sample_.has_own_frame)) open_ = false;
      } else if (lines_.terminated() || !trim(line).empty()) {
        read_line(line);
      }
    }
    if (open_ && !after_blank_ && lacks_outer_frames()) {
      skip_incomplete_sample();
      open_ = false;
    }
    end_sample();
    context_.out.stacks().rename_locations(places_.locations());
  }

 private:
  struct Sample {
    std::optional<std::size_t> metric;
    std::string event;
    std::optional<std::int64_t> period;
    std::optional<std::int64_t> time;
    LabelSetId labels{};
    /// It counts even if no frame follows.
    bool certain = false;
    bool double_spaced = false;
    /// The frame from its header, which a call chain replaces.
    bool has_own_frame = false;
  };

  bool is_cut(std::string_view line) {
    if (trim(line).empty()) return line.starts_with('\t') && !after_blank_;
    if (is_comment(line)) return false;
    if (!context_.in.damage().empty() || places_.starts_known_line(line)) return true;
    if (!is_indented(line) && !sample_.has_own_frame)
      return !printed_.empty() && !is_clearly_frame(line);
    return objects_printed_ && !trim(line).ends_with(')') && !perf::parse_source_line(line);
  }

  /// perf ends a call chain with a blank line, but editors remove that from the end of a file.
  bool lacks_outer_frames() {
    if (sample_.has_own_frame) return false;
    if (printed_.empty()) return had_chain_;
    const bool alone_lacks_source = printed_.back().source == 0 && sources_printed_ > 0 &&
                                    sources_printed_ + 1 == frames_printed_;
    return alone_lacks_source || places_.never_ended_stack(printed_.back());
  }

  void read_line(std::string_view line) {
    if (line.starts_with('\t') && add_frame(line)) return;
    if (trim(line).empty()) {
      if (printed_.empty()) sample_.double_spaced = has_headers_;
      after_blank_ = true;
      return;
    }
    if (is_comment(line)) return;
    // A header that is aligned to the right ends in `:` or `)`, and must not fill the table.
    if (!printed_.empty() && line.starts_with("  ") && line.find(": ") == std::string_view::npos) {
      if (const std::optional<std::uint32_t> source = places_.source(line)) {
        printed_.back().source = *source;
        ++sources_printed_;
        after_blank_ = false;
        return;
      }
    }
    const std::optional<Header> header =
        bare_ ? perf::parse_bare_sample(line) : perf::parse_header(line);
    const bool certain = header && (bare_ || header->is_certain());
    if (!certain && (is_indented(line) || is_clearly_frame(line)) && add_frame(line)) return;
    if (certain || (header && !is_indented(line) && (after_blank_ || !open_))) {
      start_sample(*header);
    } else if (!printed_.empty() || context_.out.samples().size() > 0 || is_indented(line)) {
      // Before the first sample, it is a line of a log.
      skipped("neither a sample's header nor a frame");
    }
  }

  bool add_frame(std::string_view line) {
    const std::optional<std::uint32_t> frame = places_.frame(line);
    if (!frame) return false;
    if (std::exchange(after_blank_, false) && !sample_.double_spaced) end_sample();
    if (!open_ && has_headers_) {
      skipped("a frame with no header above it");
      return true;
    }
    open_ = true;
    if (std::exchange(sample_.has_own_frame, false)) printed_.clear();
    printed_.push_back({*frame});
    ++frames_printed_;
    check_depth(printed_.size());
    objects_printed_ = objects_printed_ || line.ends_with(')');
    return true;
  }

  void start_sample(const Header& header) {
    end_sample();
    after_blank_ = false;
    if (header.rest.starts_with("PERF_RECORD_") || header.event.starts_with("PERF_RECORD_")) return;
    const bool certain = bare_ || header.is_certain();
    // Where the other headers have times, this one is damaged or is no header.
    if (!header.time_nanos && times_printed_)
      return skipped("neither a sample's header nor a frame");
    if (header.period.value_or(0) < 0) return skipped("its period is too large");
    open_ = true;
    header_line_ = lines_.number();
    if (header.event != sample_.event) {
      sample_.event = header.event;
      sample_.metric.reset();
    }
    sample_.period = header.period;
    sample_.time = header.time_nanos;
    sample_.double_spaced = false;
    owner_.assign(header.command)
        .append("\n")
        .append(header.process)
        .append("/")
        .append(header.thread);
    sample_.labels = threads_.get(
        owner_, [&] { return samples_.thread(header.command, header.process, header.thread); });
    const std::string_view own = certain ? perf::frame_in(header.rest) : "";
    sample_.has_own_frame = !own.empty();
    objects_printed_ = objects_printed_ || own.ends_with(')');
    if (sample_.has_own_frame) printed_.push_back({places_.frame(own).value()});
    sample_.certain = header.time_nanos || (certain && header.rest.empty());
  }

  void end_sample() {
    if (open_ && (sample_.certain || !printed_.empty())) {
      add_sample();
    } else if (open_ && context_.out.samples().size() > 0) {
      context_.warnings.skipped("neither a sample's header nor a frame", "line", header_line_);
    }
    open_ = false;
    printed_.clear();
  }

  void add_sample() {
    if (!sample_.metric) sample_.metric = event_metric();
    if (!first_event_) first_event_ = samples_.prefer(*sample_.metric);
    if (sample_.metric == first_event_) samples_.set(count_, 1);
    samples_.set(*sample_.metric, sample_.period.value_or(1));
    times_printed_ = times_printed_ || sample_.time;
    had_chain_ = !printed_.empty() && !sample_.has_own_frame;
    stack_.clear();
    places_.add_stack(printed_, stack_);
    samples_.add(context_.out.stacks().from_leaf(stack_), sample_.labels, sample_.time);
  }

  std::size_t event_metric() {
    const std::string& event = sample_.event;
    if (event.empty()) return sample_.period ? samples_.metric("period", "count") : count_;
    const bool is_clock = event.starts_with("cpu-clock") || event.starts_with("task-clock");
    return samples_.metric(event, is_clock && sample_.period ? "nanoseconds" : "count");
  }

  void skip_incomplete_sample() {
    context_.warnings.skipped_incomplete("its sample is cut short", "line", lines_.number());
  }
  void skipped(std::string_view why) { context_.warnings.skipped(why, "line", lines_.number()); }

  ReadContext& context_;
  bool bare_;
  bool has_headers_;
  Lines lines_;
  SampleWriter samples_;
  Holdings held_;
  perf::Places places_;
  std::size_t count_;
  TextTable<LabelSetId> threads_{held_};
  std::optional<std::size_t> first_event_;
  bool objects_printed_ = false;
  bool times_printed_ = false;
  std::uint64_t frames_printed_ = 0;
  std::uint64_t sources_printed_ = 0;
  /// Of the sample before.
  bool had_chain_ = false;

  Sample sample_;
  bool open_ = false;
  bool after_blank_ = false;
  std::uint64_t header_line_ = 0;
  std::vector<perf::Printed> printed_;
  std::vector<LocationId> stack_;
  std::string owner_;
};

}  // namespace

bool is_perf_script(std::string_view head) {
  const Layout layout = survey(head);
  return (layout.has_frames && (layout.has_headers || layout.other_lines == 0)) ||
         layout.certain_headers * 4 > layout.other_lines || has_bare_samples(head);
}

void read_perf_script(ReadContext& context) { PerfReader(context).read(); }

}  // namespace emberline
