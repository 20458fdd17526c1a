#include <algorithm>
#include <map>

#include "core/readers/common/text_table.h"
#include "core/readers/json/v8_profile.h"

namespace emberline {
namespace {

/// Chrome's trace events. Spans give the metric `wall`; embedded V8 profiles and the sample form
/// give `time`. They describe the same moments, so they are never added up.
class TraceFormat : public JsonFormat {
 public:
  explicit TraceFormat(JsonContext& context)
      : context_(context), json_(context.json), held_(context.held), functions_(context) {
    // Number 0, which an event without a process or a thread gets.
    number_of("");
  }

  bool take(std::string_view key) override {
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
  /// A process's id and a thread's, as texts: some writers use names.
  using ThreadId = std::pair<std::uint32_t, std::uint32_t>;
  struct Event {
    char phase = 0;
    std::uint32_t name = SpanPairer::kAnyFrame;
    std::int64_t time = 0;
    /// Of a complete event.
    std::int64_t end = 0;
  };
  struct Thread {
    std::string name;
    std::vector<Event> spans;
    /// Of the sample form; their names are ids of stack frames.
    std::vector<Event> samples;
  };
  struct Embedded {
    std::optional<ThreadId> thread;
    std::vector<std::pair<std::int64_t, v8::Profile>> pieces;
  };
  /// All that an event's keys can say.
  struct Fields {
    Event event;
    ThreadId thread;
    std::uint32_t id = 0;
    std::optional<std::uint32_t> stack_frame;
    std::optional<std::int64_t> time;
    std::optional<Decimal> duration;
    std::optional<Decimal> thread_duration;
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
      // A chunk's thread is the sampler's own. An old trace has each profile whole.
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

  std::map<std::uint32_t, StackId> link_stack_frames() {
    std::map<std::uint32_t, std::uint32_t> rows;
    std::vector<FrameText> texts;
    for (const auto& [id, frame] : stack_frames_) {
      rows[id] = static_cast<std::uint32_t>(texts.size());
      texts.push_back(parse_script_function(frame.name).value_or(FrameText{frame.name}));
    }
    tell_functions_apart(texts);
    std::vector<std::uint32_t> parents;
    std::vector<LocationId> locations;
    for (const auto& [id, frame] : stack_frames_) {
      const auto parent = frame.parent ? rows.find(*frame.parent) : rows.end();
      parents.push_back(!frame.parent          ? kNoParent
                        : parent == rows.end() ? kLostParent
                                               : parent->second);
      locations.push_back(intern_location(context_.read.out.symbols(), texts[rows[id]]));
    }
    const std::vector<StackId> stacks = link_stacks(context_.read, parents, locations);
    std::map<std::uint32_t, StackId> by_id;
    for (const auto& [id, row] : rows) by_id[id] = stacks[row];
    return by_id;
  }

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
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>, Embedded> profiles_;
  boost::unordered_flat_map<std::uint32_t, LocationId> span_locations_;
};

}  // namespace

std::unique_ptr<JsonFormat> trace_format(JsonContext& context) {
  return std::make_unique<TraceFormat>(context);
}

}  // namespace emberline
