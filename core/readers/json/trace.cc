#include <algorithm>
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/common/text_table.h"
#include "core/readers/common/trees.h"
#include "core/readers/json/long_sample.h"
#include "core/readers/json/trace_profiles.h"
#include "core/readers/json/written_stacks.h"

// Chrome's trace event format is written by DevTools, `clang -ftime-trace` and many tracing
// libraries. It is an array of events, alone or under `traceEvents`, with times in microseconds:
//
//     [{"ph": "X", "name": "parse", "pid": 1, "tid": 2, "ts": 100, "dur": 50},
//      {"ph": "M", "name": "thread_name", "pid": 1, "tid": 2, "args": {"name": "main"}}]
//
// `ph` is the event's phase, or kind. Costs come from three kinds of data:
//
//   - Spans: `X` is a complete one, while `B` and `E` begin and end one.
//   - V8 CPU profiles, in the arguments of a `Profile` event and its `ProfileChunk` events.
//   - Samples, whose `sf` names a node of the top-level `stackFrames` tree.
namespace emberline {
namespace {

/// Writers round a span's start and its length to microseconds separately, so spans that follow one
/// another can seem to overlap by this many nanoseconds.
constexpr std::int64_t kTraceRounding = 1000;

/// Spans go to the metric `wall`, and V8 profiles and samples to `time`. They can describe the same
/// moments, so one metric for both would count those twice.
class TraceFormat : public JsonFormat {
 public:
  explicit TraceFormat(JsonContext& context)
      : context_(context),
        json_(context.json),
        held_(context.held),
        stacks_(context),
        profiles_(context) {
    // Reserve number 0 for the id of an event that has no `pid` or `tid`.
    number_of("");
  }

  bool take(std::string_view key) override {
    // A V8 profile has `samples` too, but those are numbers and a trace's are objects.
    if (key == "traceEvents") {
      found_ = found_ || (json_.peek() == JsonReader::Kind::array &&
                          json_.peek(1) == JsonReader::Kind::close);
      json_.items([&] { read_event(); });
    } else if (key == "metadata") {
      json_.members([&](std::string_view part) {
        if (part == "source") is_from_devtools_ = json_.text() == "DevTools";
        if (part == "sourceMaps") profiles_.read_source_maps();
      });
    } else if (key == "stackFrames") {
      json_.members([&](std::string_view id) { read_stack_frame(id); });
    } else if (key == "samples" && json_.peek(1) == JsonReader::Kind::object) {
      json_.items([&] { read_event(); });
    } else {
      return false;
    }
    return true;
  }

  bool found() const override { return found_; }

  void build() override {
    ProfileBuilder& out = context_.read.out;
    out.metadata().format = "Chrome trace";
    if (is_from_devtools_) out.metadata().writer = "Chrome DevTools";
    const std::map<std::uint32_t, StackId> sample_stacks = link_stack_frames();
    stacks_.resolve(dialect_);
    LongSample long_sample;
    profiles_.build(
        [&](TraceThread id) {
          return context_.samples.thread(thread_of(id).name, process_of(id),
                                         texts_[id.second].text);
        },
        long_sample);
    const bool has_profiles = out.samples().size() > 0;
    // Samples go first, so that `time` is the default metric.
    for (auto& [id, thread] : threads_) add_samples(id, thread, sample_stacks, long_sample);
    for (auto& [id, thread] : threads_) add_spans(id, thread);
    if (out.samples().size() == 0 && event_count_ > 0 && context_.read.warnings.list().empty()) {
      throw bad_input("the trace has no samples or spans, only instant and asynchronous events");
    }
    long_sample.warn(context_.read.warnings);
    warn_of_ignored(has_profiles);
  }

 private:
  /// A name or an id from the file.
  struct Text {
    std::string text;
    /// The number in `stacks_` of the span that has this name, once there is one.
    std::optional<std::uint32_t> frame;
  };
  struct Event {
    char phase = 0;
    /// A frame's number in `stacks_`. An `E` event often has none.
    std::uint32_t frame = SpanPairer::kAnyFrame;
    std::int64_t time = 0;
    /// Set only for an `X` event.
    std::int64_t end = 0;
  };
  struct Thread {
    std::string name;
    std::vector<Event> spans;
    /// In these events, `frame` is the id of an entry of `stackFrames`, as a number in `texts_`.
    std::vector<Event> samples;
  };
  /// The values of one event's keys. They are collected first, since `ph` may come last.
  struct Fields {
    Event event;
    TraceThread thread;
    /// Numbers in `texts_`.
    std::uint32_t name = 0;
    std::uint32_t id = 0;
    std::optional<std::uint32_t> stack_frame;
    bool has_stack_list = false;
    std::optional<std::int64_t> time;
    std::optional<Decimal> duration;
    std::optional<Decimal> thread_duration;
    /// The keys of `args`, where `name` is that of a thread or a process.
    FrameText arguments;
    TraceProfiles::Piece piece;
  };
  struct StackFrame {
    FrameText text;
    std::optional<std::uint32_t> parent;
  };

  std::uint32_t number_of(std::string_view text) {
    return texts_.number(text, [&] { return Text{std::string(text)}; });
  }

  /// Reads a `pid` or a `tid`. It is mostly that of the event before, which saves a look-up.
  std::uint32_t read_id(std::uint32_t& last) {
    const std::string_view text = json_.text();
    if (text != texts_[last].text) last = number_of(text);
    return last;
  }

  /// Takes the first writer that any event shows for the writer of all.
  void notice(std::string_view WriterDialect::* field, std::string_view text) {
    if (dialect_ == nullptr) dialect_ = dialect_with(field, text);
  }

  void read_field(std::string_view key, Fields& fields) {
    if (key == "ph") {
      const std::string_view phase = json_.text();
      fields.event.phase = phase.empty() ? '\0' : phase[0];
    } else if (key == "name") {
      fields.name = number_of(json_.text());
    } else if (key == "pid" || key == "tid") {
      const bool is_process = key[0] == 'p';
      (is_process ? fields.thread.first : fields.thread.second) =
          read_id(is_process ? last_process_ : last_thread_);
    } else if (key == "ts") {
      fields.time = json_.integer(3);
    } else if (key == "dur" || key == "tdur") {
      (key == "dur" ? fields.duration : fields.thread_duration) = json_.number();
    } else if (key == "id") {
      fields.id = number_of(json_.text());
    } else if (key == "sf") {
      fields.stack_frame = number_of(json_.text());
    } else if (key == "stack") {
      fields.has_stack_list = json_.peek(1) == JsonReader::Kind::string;
    } else if (key == "cat") {
      read_category();
    } else if (key == "args") {
      json_.members([&](std::string_view name) { read_argument(name, fields); });
    }
  }

  void read_category() {
    // Chrome's own categories are mostly longer, and are not worth comparing with the table.
    constexpr std::size_t kLongestKnown = 12;
    const std::string_view category = json_.text();
    if (dialect_ != nullptr || category.size() > kLongestKnown || category == last_category_)
      return;
    last_category_ = category;
    notice(&WriterDialect::category, to_lower(category));
  }

  void read_argument(std::string_view key, Fields& fields) {
    FrameText& arguments = fields.arguments;
    if (key == "data") {
      profiles_.read_piece(fields.piece);
    } else if (key == "name") {
      arguments.name = json_.text();
    } else if (key == "filename" || key == "url") {
      arguments.file = json_.text();
    } else if (key == "location") {
      std::string_view place = json_.text();
      arguments.line = take_line(place).value_or(0);
      arguments.file = place;
    } else if (!read_position(key, arguments) && dialect_ == nullptr) {
      dialect_ = dialect_with_argument(key);
    }
  }

  /// Reads the value of `key` and returns true, if it is a line or a column.
  bool read_position(std::string_view key, FrameText& frame) {
    if (key == "line" || key == "column") {
      (key == "line" ? frame.line : frame.column) = line_number(json_.integer());
    } else if (key == "funcLine" || key == "funcColumn") {
      (key == "funcLine" ? frame.start_line : frame.start_column) = line_number(json_.integer());
    } else {
      return false;
    }
    return true;
  }

  void read_event() {
    Fields fields;
    json_.members([&](std::string_view key) { read_field(key, fields); });
    ++event_count_;
    Event& event = fields.event;
    if (json_.cut() || (event.phase == 0 && !fields.stack_frame)) return;
    found_ = true;
    event.time = fields.time.value_or(0);
    const std::optional<Decimal> given = fields.duration ? fields.duration : fields.thread_duration;
    const std::optional<std::int64_t> duration = given ? given->scaled(3) : std::nullopt;
    const std::string_view name = texts_[fields.name].text;
    const bool is_span = event.phase == 'B' || event.phase == 'E' || event.phase == 'X';
    const bool is_sample = fields.stack_frame && (event.phase == 0 || event.phase == 'P');
    if ((is_span || is_sample) && !fields.time) {
      context_.read.warnings.skipped("it has no time", "event", event_count_);
    } else if (event.phase == 'X' &&
               (!duration || __builtin_add_overflow(event.time, *duration, &event.end))) {
      context_.read.warnings.skipped("its duration is missing or too large", "event", event_count_);
    } else if (is_span) {
      keep_span(fields);
    } else if (is_sample) {
      event.frame = *fields.stack_frame;
      held_.keep(thread_of(fields.thread).samples, event);
      has_samples_ = true;
    } else if (event.phase == 'M' && name == "thread_name") {
      thread_of(fields.thread).name = held_.text(fields.arguments.name);
    } else if (event.phase == 'M' && name == "process_name") {
      process_names_[fields.thread.first] = held_.text(fields.arguments.name);
    } else {
      ignored_stacks_ += fields.stack_frame || fields.has_stack_list ? 1 : 0;
      async_spans_ += event.phase == 'b' || event.phase == 'S' ? 1 : 0;
      profiles_.offer(name, fields.thread, fields.id, event.time, fields.piece);
    }
  }

  void keep_span(Fields& fields) {
    const bool has_places = dialect_ != nullptr && dialect_->has_places;
    if (dialect_ != nullptr && !dialect_->summary_prefix.empty() &&
        texts_[fields.name].text.starts_with(dialect_->summary_prefix)) {
      return;
    }
    Event& event = fields.event;
    if (event.phase != 'E' || (fields.name != 0 && !has_places)) {
      event.frame = has_places && !fields.arguments.file.empty()
                        ? frame_at_place(fields.name, fields.arguments)
                        : frame_named(fields.name);
    }
    spans_ += event.phase == 'E' ? 0 : 1;
    held_.keep(thread_of(fields.thread).spans, event);
  }

  std::uint32_t frame_named(std::uint32_t name) {
    Text& entry = texts_[name];
    if (!entry.frame) entry.frame = stacks_.add_frame({name == 0 ? "(unnamed)" : entry.text});
    return *entry.frame;
  }

  std::uint32_t frame_at_place(std::uint32_t name, FrameText& place) {
    const auto [entry, is_new] = placed_frames_.try_emplace(
        {name, number_of(place.file), place.line, place.column, place.start_line});
    if (is_new) {
      held_.add(2 * sizeof(*entry));
      place.name = texts_[name].text;
      place.file = uri_to_path_text(place.file);
      entry->second = stacks_.add_frame(std::move(place));
    }
    return entry->second;
  }

  Thread& thread_of(TraceThread id) {
    const auto [entry, is_new] = threads_.try_emplace(id);
    if (is_new) held_.add(sizeof(*entry));
    return entry->second;
  }

  std::string process_of(TraceThread id) {
    return process_label(process_names_[id.first], texts_[id.first].text);
  }

  void read_stack_frame(std::string_view id) {
    held_.add(sizeof(StackFrame));
    StackFrame& frame = stack_frames_[number_of(id)];
    json_.members([&](std::string_view key) {
      notice(&WriterDialect::stack_frame_key, key);
      if (key == "name") frame.text.name = held_.text(json_.text());
      if (key == "parent" && json_.peek() != JsonReader::Kind::literal)
        frame.parent = number_of(json_.text());
      read_position(key, frame.text);
    });
  }

  /// Takes the name of an entry of `stackFrames` apart. Hermes's names hold the running position,
  /// in the form in which other engines give the function's start, so its keys are believed first.
  static FrameText spelled_out(const FrameText& written) {
    FrameText frame = parse_frame_text(written.name, FrameOrigin::title).frame;
    if (frame.file.empty()) frame = parse_script_function(written.name).value_or(frame);
    if (written.start_line == 0) return frame;
    return {frame.name,     frame.file,         written.line,
            written.column, written.start_line, written.start_column};
  }

  /// Returns the written stack for each id in `stackFrames`, if any sample needs them.
  std::map<std::uint32_t, StackId> link_stack_frames() {
    if (!has_samples_) return {};
    std::map<std::uint32_t, std::uint32_t> indexes;
    std::vector<std::uint32_t> frames;
    for (const auto& [id, frame] : stack_frames_) {
      indexes[id] = static_cast<std::uint32_t>(frames.size());
      frames.push_back(stacks_.add_frame(spelled_out(frame.text)));
    }
    std::vector<std::uint32_t> parents;
    for (const auto& [id, frame] : stack_frames_) {
      const auto parent = frame.parent ? indexes.find(*frame.parent) : indexes.end();
      parents.push_back(!frame.parent             ? kNoParent
                        : parent == indexes.end() ? kLostParent
                                                  : parent->second);
    }
    std::vector<StackId> stacks(frames.size());
    for (const std::uint32_t node : parents_first(parents, context_.read.warnings)) {
      stacks[node] = stacks_.push(
          parents[node] == kNoParent ? StackId::empty : stacks[parents[node]], frames[node]);
    }
    std::map<std::uint32_t, StackId> by_id;
    for (const auto& [id, index] : indexes) by_id[id] = stacks[index];
    return by_id;
  }

  /// Adds the samples that refer to `stackFrames`. Each lasts until the next one on its thread.
  void add_samples(TraceThread id, Thread& thread, const std::map<std::uint32_t, StackId>& stacks,
                   LongSample& long_sample) {
    SampleWriter& writer = context_.samples;
    std::vector<Event>& samples = thread.samples;
    std::ranges::stable_sort(samples, {}, &Event::time);
    stacks_.set_thread(thread.name, process_of(id), texts_[id.second].text);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto stack = stacks.find(samples[i].frame);
      if (stack == stacks.end()) {
        context_.read.warnings.skipped("it names no known stack frame", "its thread's sample",
                                       i + 1);
        continue;
      }
      const std::int64_t length =
          elapsed(samples[i].time, samples[std::min(i + 1, samples.size() - 1)].time);
      writer.set(writer.count_metric(), 1);
      writer.set(writer.prefer(writer.metric("time", "nanoseconds")), length);
      stacks_.add_sample(stack->second, samples[i].time);
      long_sample.count(1, length);
      long_sample.offer(length, stack_frames_[samples[i].frame].text.name, false);
    }
  }

  void add_spans(TraceThread id, Thread& thread) {
    if (thread.spans.empty()) return;
    // Reversing would also swap the `B` and `E` events of one instant.
    const auto is_complete = [](const Event& event) { return event.phase == 'X'; };
    if (dialect_ != nullptr && dialect_->writes_children_first &&
        std::ranges::all_of(thread.spans, is_complete)) {
      std::ranges::reverse(thread.spans);
    }
    std::ranges::stable_sort(thread.spans, {}, &Event::time);
    SpanPairer pairer;
    for (const Event& event : std::exchange(thread.spans, {})) {
      if (event.phase == 'B') pairer.open(event.time, event.frame);
      if (event.phase == 'E') pairer.close(event.time, event.frame);
      if (event.phase == 'X') pairer.add({event.time, event.end, event.frame});
    }
    stacks_.set_thread(thread.name, process_of(id), texts_[id.second].text);
    SampleWriter& writer = context_.samples;
    std::optional<std::size_t> wall;
    flatten_spans(
        std::move(pairer).finish(context_.read.warnings), kTraceRounding, context_.read.warnings,
        [&](StackId caller, std::uint32_t frame) { return stacks_.push(caller, frame); },
        [&](StackId stack, std::int64_t start, std::int64_t length) {
          if (!wall) wall = writer.prefer(writer.metric("wall", "nanoseconds"));
          writer.set(*wall, length);
          stacks_.add_sample(stack, start);
        });
  }

  void warn_of_ignored(bool has_profiles) const {
    Warnings& warnings = context_.read.warnings;
    if (ignored_stacks_ > 0) {
      warnings.note(fmt::format(
          "{} events have stacks but are not read, so no metric includes them; only spans, V8 "
          "profiles and samples with an `sf` are",
          ignored_stacks_));
    }
    // Most traces have some asynchronous spans, which matter only if there is little else.
    if (async_spans_ > spans_ && !has_profiles && !has_samples_) {
      warnings.note(fmt::format(
          "{} of its {} spans are asynchronous and are not read, because they belong to no "
          "thread's stack; ui.perfetto.dev shows them",
          async_spans_, async_spans_ + spans_));
    }
  }

  JsonContext& context_;
  JsonReader& json_;
  Holdings& held_;
  TextTable<Text> texts_{held_};
  WrittenStacks stacks_;
  TraceProfiles profiles_;
  /// Null while no event has shown a known writer.
  const WriterDialect* dialect_ = nullptr;
  std::string last_category_;
  std::uint32_t last_process_ = 0;
  std::uint32_t last_thread_ = 0;
  bool is_from_devtools_ = false;
  bool found_ = false;
  bool has_samples_ = false;
  std::uint64_t event_count_ = 0;
  std::uint64_t spans_ = 0;
  std::uint64_t async_spans_ = 0;
  std::uint64_t ignored_stacks_ = 0;
  std::map<TraceThread, Thread> threads_;
  std::map<std::uint32_t, std::string> process_names_;
  std::map<std::uint32_t, StackFrame> stack_frames_;
  /// The frames in `stacks_`, by name, file, line, column and the function's start.
  boost::unordered_flat_map<
      std::tuple<std::uint32_t, std::uint32_t, std::int32_t, std::int32_t, std::int32_t>,
      std::uint32_t>
      placed_frames_;
};

}  // namespace

std::unique_ptr<JsonFormat> trace_format(JsonContext& context) {
  return std::make_unique<TraceFormat>(context);
}

}  // namespace emberline
