#include <algorithm>
#include <map>

#include "core/readers/common/text_table.h"
#include "core/readers/json/v8_profile.h"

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

/// Spans go to the metric `wall`, and V8 profiles and samples to `time`. They can describe the same
/// moments, so one metric for both would count those twice.
class TraceFormat : public JsonFormat {
 public:
  explicit TraceFormat(JsonContext& context)
      : context_(context), json_(context.json), held_(context.held), functions_(context) {
    // Reserve number 0 for the id of an event that has no `pid` or `tid`.
    number_of("");
  }

  bool take(std::string_view key) override {
    // A V8 profile has `samples` too, but those are numbers and a trace's are objects.
    if (key == "traceEvents") {
      json_.items([&] { read_event(); });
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
    add_profiles();
    add_samples();
    for (auto& [id, thread] : threads_) add_spans(thread, labels_of(id));
    if (out.samples().size() == 0) {
      throw bad_input("the trace has no spans or samples, only instant and asynchronous events");
    }
  }

 private:
  /// The `pid` and `tid`, as numbers in `texts_`, because some writers use names for them.
  using ThreadId = std::pair<std::uint32_t, std::uint32_t>;
  struct Event {
    char phase = 0;
    /// A number in `texts_`. An `E` event often has no name.
    std::uint32_t name = SpanPairer::kAnyFrame;
    std::int64_t time = 0;
    /// Set only for an `X` event.
    std::int64_t end = 0;
  };
  struct Thread {
    std::string name;
    std::vector<Event> spans;
    /// In these events, `name` is the id of a stack frame.
    std::vector<Event> samples;
  };
  /// A V8 profile within the trace, as pieces with the times of their events.
  struct Embedded {
    std::optional<ThreadId> thread;
    std::vector<std::pair<std::int64_t, v8::Profile>> pieces;
  };
  /// The values of one event's keys. They are collected first, since `ph` may come last.
  struct Fields {
    Event event;
    ThreadId thread;
    std::uint32_t id = 0;
    std::optional<std::uint32_t> stack_frame;
    std::optional<std::int64_t> time;
    std::optional<Decimal> duration;
    std::optional<Decimal> thread_duration;
    /// The value of `args.name`.
    std::string argument;
    v8::Profile profile;
  };
  struct StackFrame {
    std::string name;
    std::optional<std::uint32_t> parent;
  };

  std::uint32_t number_of(std::string_view text) {
    return texts_.number(text, [&] { return std::string(text); });
  }

  void read_field(std::string_view key, Fields& fields) {
    if (key == "ph") {
      const std::string_view phase = json_.text();
      fields.event.phase = phase.empty() ? '\0' : phase[0];
    } else if (key == "name") {
      if (const std::string_view name = json_.text(); !name.empty())
        fields.event.name = number_of(name);
    } else if (key == "pid" || key == "tid") {
      (key == "pid" ? fields.thread.first : fields.thread.second) = number_of(json_.text());
    } else if (key == "ts") {
      fields.time = json_.integer(3);
    } else if (key == "dur" || key == "tdur") {
      (key == "dur" ? fields.duration : fields.thread_duration) = json_.number();
    } else if (key == "id") {
      fields.id = number_of(json_.text());
    } else if (key == "sf") {
      fields.stack_frame = number_of(json_.text());
    } else if (key == "args") {
      json_.members([&](std::string_view name) {
        if (name == "name") fields.argument = json_.text();
        if (name == "data") read_data(fields.profile);
      });
    }
  }

  /// Reads `args.data`, which may hold a piece of a V8 profile. Its nodes are under `cpuProfile`,
  /// while `timeDeltas` and `lines` are beside that.
  void read_data(v8::Profile& profile) {
    json_.members([&](std::string_view key) {
      if (key == "cpuProfile") {
        json_.members([&](std::string_view part) { profile.take(part, context_, functions_); });
      } else if (key != "nodes" && key != "head") {
        profile.take(key, context_, functions_);
      }
    });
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
    const std::string_view name =
        event.name == SpanPairer::kAnyFrame ? std::string_view() : texts_[event.name];
    const bool is_span = event.phase == 'B' || event.phase == 'E' || event.phase == 'X';
    const bool is_sample = fields.stack_frame && (event.phase == 0 || event.phase == 'P');
    if ((is_span || is_sample) && !fields.time) {
      context_.read.warnings.skipped("it has no time", "event", event_count_);
    } else if (event.phase == 'X' &&
               (!duration || __builtin_add_overflow(event.time, *duration, &event.end))) {
      context_.read.warnings.skipped("its duration is missing or too large", "event", event_count_);
    } else if (is_span) {
      held_.keep(thread_of(fields.thread).spans, event);
    } else if (is_sample) {
      event.name = *fields.stack_frame;
      held_.keep(thread_of(fields.thread).samples, event);
    } else if (event.phase == 'M' && name == "thread_name") {
      thread_of(fields.thread).name = held_.text(fields.argument);
    } else if (event.phase == 'M' && name == "process_name") {
      process_names_[fields.thread.first] = held_.text(fields.argument);
    } else if (name == "Profile" || name == "ProfileChunk" || name == "CpuProfile") {
      // Chunks come from the sampler's own thread, so the `Profile` event names the profiled
      // thread. Old traces have a whole profile in each `CpuProfile` event.
      Embedded& embedded =
          profiles_[{fields.thread.first, fields.id, name == "CpuProfile" ? event_count_ : 0}];
      if (name != "ProfileChunk" || !embedded.thread) embedded.thread = fields.thread;
      held_.keep(embedded.pieces, {event.time, std::move(fields.profile)});
    }
  }

  Thread& thread_of(ThreadId id) {
    const auto [entry, is_new] = threads_.try_emplace(id);
    if (is_new) held_.add(sizeof(*entry));
    return entry->second;
  }

  void read_stack_frame(std::string_view id) {
    held_.add(sizeof(StackFrame));
    StackFrame& frame = stack_frames_[number_of(id)];
    json_.members([&](std::string_view key) {
      if (key == "name") frame.name = held_.text(json_.text());
      if (key == "parent" && json_.peek() != JsonReader::Kind::literal)
        frame.parent = number_of(json_.text());
    });
  }

  LabelSetId labels_of(ThreadId id) {
    const auto thread = threads_.find(id);
    return context_.samples.thread(thread == threads_.end() ? std::string() : thread->second.name,
                                   process_label(process_names_[id.first], texts_[id.first]),
                                   texts_[id.second]);
  }

  /// Joins the pieces of each V8 profile in order of time, and adds its samples.
  void add_profiles() {
    std::vector<std::pair<ThreadId, v8::Profile>> whole;
    bool lines_known = false;
    for (auto& [id, embedded] : profiles_) {
      std::ranges::stable_sort(embedded.pieces, {}, [](const auto& piece) { return piece.first; });
      v8::Profile profile;
      for (const auto& piece : std::exchange(embedded.pieces, {})) profile.append(piece.second);
      if (profile.nodes.empty() && profile.samples.empty()) continue;
      lines_known = lines_known || v8::has_lines(profile);
      whole.emplace_back(*embedded.thread, std::move(profile));
    }
    if (whole.empty()) return;
    functions_.resolve();
    context_.read.out.metadata().line_quality =
        lines_known ? LineQuality::self_only : LineQuality::function_start;
    for (auto& [thread, profile] : whole) {
      v8::add_cpu_profile(std::move(profile), functions_, labels_of(thread), lines_known, context_);
    }
  }

  /// Returns the stack for each id in `stackFrames`.
  std::map<std::uint32_t, StackId> link_stack_frames() {
    std::map<std::uint32_t, std::uint32_t> indexes;
    std::vector<FrameText> texts;
    for (const auto& [id, frame] : stack_frames_) {
      indexes[id] = static_cast<std::uint32_t>(texts.size());
      texts.push_back(parse_script_function(frame.name).value_or(FrameText{frame.name}));
    }
    tell_functions_apart(texts);
    std::vector<std::uint32_t> parents;
    std::vector<LocationId> locations;
    for (const auto& [id, frame] : stack_frames_) {
      const auto parent = frame.parent ? indexes.find(*frame.parent) : indexes.end();
      parents.push_back(!frame.parent             ? kNoParent
                        : parent == indexes.end() ? kLostParent
                                                  : parent->second);
      locations.push_back(intern_location(context_.read.out.symbols(), texts[indexes[id]]));
    }
    const std::vector<StackId> stacks = link_stacks(context_.read, parents, locations);
    std::map<std::uint32_t, StackId> by_id;
    for (const auto& [id, index] : indexes) by_id[id] = stacks[index];
    return by_id;
  }

  /// Adds the samples that refer to `stackFrames`. Each lasts until the next one on its thread.
  void add_samples() {
    const std::map<std::uint32_t, StackId> stacks = link_stack_frames();
    SampleWriter& writer = context_.samples;
    for (auto& [id, thread] : threads_) {
      std::vector<Event>& samples = thread.samples;
      std::ranges::stable_sort(samples, {}, &Event::time);
      const LabelSetId labels = labels_of(id);
      for (std::size_t i = 0; i < samples.size(); ++i) {
        const auto stack = stacks.find(samples[i].name);
        if (stack == stacks.end()) {
          context_.read.warnings.skipped("it names no known stack frame", "its thread's sample",
                                         i + 1);
          continue;
        }
        writer.set(writer.count_metric(), 1);
        writer.set(writer.prefer(writer.metric("time", "nanoseconds")),
                   elapsed(samples[i].time, samples[std::min(i + 1, samples.size() - 1)].time));
        writer.add(stack->second, labels, samples[i].time);
      }
    }
  }

  void add_spans(Thread& thread, LabelSetId labels) {
    std::ranges::stable_sort(thread.spans, {}, &Event::time);
    SpanPairer pairer;
    for (const Event& event : std::exchange(thread.spans, {})) {
      if (event.phase == 'B') pairer.open(event.time, event.name);
      if (event.phase == 'E') pairer.close(event.time, event.name);
      if (event.phase == 'X') pairer.add({event.time, event.end, event.name});
    }
    ProfileBuilder& out = context_.read.out;
    SampleWriter& writer = context_.samples;
    const auto push = [&](StackId caller, std::uint32_t name) {
      LocationId& location = span_locations_[name];
      if (location == LocationId::none) {
        location = intern_location(out.symbols(),
                                   {name == SpanPairer::kAnyFrame ? "(unnamed)" : texts_[name]});
      }
      return out.stacks().push(caller, location);
    };
    flatten_spans(std::move(pairer).finish(context_.read.warnings), context_.read.warnings, push,
                  [&](StackId stack, std::int64_t start, std::int64_t length) {
                    writer.set(writer.prefer(writer.metric("wall", "nanoseconds")), length);
                    writer.add(stack, labels, start);
                  });
  }

  JsonContext& context_;
  JsonReader& json_;
  Holdings& held_;
  TextTable<std::string> texts_{held_};
  bool found_ = false;
  std::uint64_t event_count_ = 0;
  std::map<ThreadId, Thread> threads_;
  std::map<std::uint32_t, std::string> process_names_;
  std::map<std::uint32_t, StackFrame> stack_frames_;
  v8::Functions functions_;
  /// Keyed by process, by the event's `id`, and for a `CpuProfile` by the event's position.
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>, Embedded> profiles_;
  boost::unordered_flat_map<std::uint32_t, LocationId> span_locations_;
};

}  // namespace

std::unique_ptr<JsonFormat> trace_format(JsonContext& context) {
  return std::make_unique<TraceFormat>(context);
}

}  // namespace emberline
