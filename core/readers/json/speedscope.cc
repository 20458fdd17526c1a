#include <algorithm>
#include <deque>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/trees.h"
#include "core/readers/json/format.h"

// speedscope's JSON is written by py-spy, rbspy, dotnet-trace and others. It has one table of
// frames, and a list of "profiles", usually one for each thread. A profile has either samples,
// which list frame numbers root first, or events that open and close frames:
//
//     {"shared": {"frames": [{"name": "main", "file": "a.py", "line": 3}, {"name": "f"}]},
//      "profiles": [
//        {"type": "sampled", "unit": "seconds", "samples": [[0, 1]], "weights": [0.01]},
//        {"type": "evented", "unit": "milliseconds",
//         "events": [{"type": "O", "frame": 0, "at": 0}, {"type": "C", "frame": 0, "at": 5}]}]}
namespace emberline {
namespace {

/// The metric that a speedscope `unit` is converted to.
struct Measure {
  std::string_view metric;
  std::string_view metric_unit;
  /// The power of ten that converts the unit to nanoseconds, or nothing if it is not a time.
  std::optional<int> power;
};

Measure measure_of(std::string_view unit) {
  int power = 0;
  for (const std::string_view time : {"nanoseconds", "microseconds", "milliseconds", "seconds"}) {
    if (unit == time) return {"time", "nanoseconds", power};
    power += 3;
  }
  return unit == "bytes" ? Measure{"space", "bytes"} : Measure{"weight", "count"};
}

class SpeedscopeFormat : public JsonFormat {
 public:
  explicit SpeedscopeFormat(JsonContext& context)
      : context_(context), json_(context.json), held_(context.held) {}

  bool take(std::string_view key) override {
    if (key == "frames") {
      json_.items([&] { read_frame(); });
    } else if (key == "profiles") {
      json_.items([&] { read_track(); });
    } else if (key == "exporter") {
      exporter_ = to_lower(json_.text());
    } else {
      return false;
    }
    return true;
  }

  bool found() const override { return !tracks_.empty(); }

  void build() override {
    context_.read.out.metadata().format = "speedscope";
    if (frames_.empty() && !json_.damage().empty()) {
      throw bad_input(json_.damage() + ", before the names of its frames");
    }
    intern_frames();
    // The frames may follow the samples in the file, so stacks were built from frame numbers.
    // Convert those stacks here, where callers come before callees.
    stacks_.assign(numbered_stacks_.all().size(), StackId::empty);
    for (const StackId stack : numbered_stacks_.all()) {
      if (stack == StackId::empty) continue;
      stacks_[stack] = push(stacks_[numbered_stacks_.caller(stack)],
                            index_of(numbered_stacks_.location(stack)) - 1);
    }
    for (Track& track : tracks_) {
      const LabelSetId labels = context_.samples.thread(track.name);
      add_samples(track, labels);
      add_events(track, labels);
    }
  }

 private:
  static constexpr std::uint32_t kNoFrame = INT32_MAX;
  struct Event {
    Decimal at;
    std::uint32_t frame = kNoFrame;
    bool opens = false;
  };
  /// One entry of the file's `profiles`.
  struct Track {
    std::string name;
    Measure measure = measure_of("");
    Decimal start;
    std::deque<StackId> samples;
    std::deque<Decimal> weights;
    bool has_weights = false;
    std::deque<Event> events;
  };

  void read_frame() {
    FrameText& frame = held_.keep(frames_, {});
    json_.members([&](std::string_view key) {
      if (key == "name") frame.name = held_.text(json_.text());
      if (key == "file") frame.file = uri_to_path_text(held_.text(json_.text()));
      if (key == "line") frame.line = line_number(json_.integer());
      if (key == "col") frame.column = line_number(json_.integer());
    });
  }

  std::uint32_t read_frame_number() {
    const std::int64_t number = json_.integer().value_or(-1);
    return number >= 0 && number < kNoFrame ? static_cast<std::uint32_t>(number) : kNoFrame;
  }

  void read_track() {
    Track track;
    json_.members([&](std::string_view key) {
      if (key == "name") track.name = held_.text(json_.text());
      if (key == "unit") track.measure = measure_of(json_.text());
      if (key == "startValue") track.start = json_.number().value_or(Decimal{});
      if (key == "samples") json_.items([&] { read_stack(track); });
      if (key == "events") json_.items([&] { read_event(track); });
      if (key != "weights") return;
      track.has_weights = true;
      json_.items([&] { held_.keep(track.weights, json_.number().value_or(Decimal{-1})); });
    });
    if (track.samples.empty() && track.events.empty() && !track.has_weights) return;
    // Even an empty deque allocates a block, and a track has three.
    held_.add(2048);
    tracks_.push_back(std::move(track));
  }

  void read_stack(Track& track) {
    StackId stack = StackId::empty;
    std::size_t depth = 0;
    json_.items([&] {
      check_depth(++depth);
      stack = held_.push(numbered_stacks_, stack, read_frame_number() + 1);
    });
    if (!json_.cut()) held_.keep(track.samples, stack);
  }

  void read_event(Track& track) {
    Event event;
    std::optional<Decimal> at;
    json_.members([&](std::string_view key) {
      if (key == "type") event.opens = json_.text() == "O";
      if (key == "frame") event.frame = read_frame_number();
      if (key == "at") at = json_.number();
    });
    if (json_.cut()) return;
    if (!at)
      return context_.read.warnings.skipped("it has no time", "event", track.events.size() + 1);
    event.at = *at;
    held_.keep(track.events, event);
  }

  /// Guesses whether a frame's line is where it was running (true) or where its function starts,
  /// which the format leaves open. Lines are exact if the exporter is known to write them so, or if
  /// many functions occur with more than one line.
  bool lines_are_exact() const {
    for (const std::string_view exporter : {"py-spy", "rbspy", "austin", "emberline"}) {
      if (exporter_.find(exporter) != std::string::npos) return true;
    }
    std::map<std::pair<std::string_view, std::string_view>, std::int32_t> lines;
    std::size_t repeats = 0;
    for (const FrameText& frame : frames_) {
      if (frame.line == 0 || frame.name.empty() || frame.name.starts_with("(anonymous")) continue;
      repeats += lines.try_emplace({frame.name, frame.file}, frame.line).first->second != frame.line
                     ? 1
                     : 0;
    }
    // A few functions with two lines may just be different functions of the same name.
    return lines.empty() || repeats * 5 > lines.size();
  }

  void intern_frames() {
    if (!lines_are_exact()) {
      context_.read.out.metadata().line_quality = LineQuality::function_start;
      for (FrameText& frame : frames_) {
        frame.start_line = frame.line;
        frame.start_column = std::exchange(frame.column, 0);
      }
    }
    tell_functions_apart(frames_);
    for (const FrameText& frame : frames_) {
      // py-spy adds root frames for the thread and process. Drop them, since the track's name
      // already becomes the `thread` label.
      const bool is_owner =
          frame.file.empty() && exporter_.starts_with("py-spy") && parse_owner(frame.name);
      locations_.push_back(is_owner ? LocationId::none
                                    : intern_location(context_.read.out.symbols(), frame));
    }
  }

  StackId push(StackId caller, std::uint32_t frame) {
    ProfileBuilder& out = context_.read.out;
    if (frame >= locations_.size()) {
      context_.read.warnings.note("some stacks name a frame that the file lacks, shown as unknown");
      return out.stacks().push(caller, out.symbols().location("<unknown>"));
    }
    return locations_[frame] == LocationId::none ? caller
                                                 : out.stacks().push(caller, locations_[frame]);
  }

  std::size_t metric_of(const Measure& measure) {
    return context_.samples.prefer(context_.samples.metric(measure.metric, measure.metric_unit));
  }

  void add_samples(Track& track, LabelSetId labels) {
    SampleWriter& writer = context_.samples;
    const std::optional<int> power = track.measure.power;
    // Samples have no timestamps. If the weights are times, each starts where the previous one
    // ends.
    std::optional<std::int64_t> now =
        power && track.has_weights ? track.start.scaled(*power) : std::nullopt;
    if (!track.has_weights && !track.samples.empty()) {
      context_.read.warnings.note("a profile has no weights, so its samples are only counted");
    }
    for (std::size_t number = 1; !track.samples.empty(); track.samples.pop_front(), ++number) {
      const Decimal weight = track.weights.empty() ? Decimal{-1} : track.weights.front();
      if (!track.weights.empty()) track.weights.pop_front();
      const std::optional<std::int64_t> whole = weight.scaled(power.value_or(0));
      if (track.has_weights && (weight.digits < 0 || !whole)) {
        context_.read.warnings.skipped("its weight is missing, negative or too large", "sample",
                                       number);
        continue;
      }
      writer.set(writer.count_metric(), 1);
      if (track.has_weights) writer.set(metric_of(track.measure), power ? Decimal{*whole} : weight);
      writer.add(stacks_[track.samples.front()], labels, now);
      if (now) now = checked_add(*now, *whole);
    }
    if (!track.weights.empty()) {
      context_.read.warnings.note("a profile has more weights than samples; the rest were ignored");
    }
  }

  void add_events(Track& track, LabelSetId labels) {
    // Spans need integer positions. Times become nanoseconds; other units are scaled by as many
    // decimals as the events use, up to six.
    int decimals = 0;
    for (const Event& event : track.events) decimals = std::clamp(event.at.decimals(), decimals, 6);
    const std::optional<int> power = track.measure.power;
    Warnings& warnings = context_.read.warnings;
    SpanPairer pairer;
    std::int64_t now = INT64_MIN;
    for (std::size_t number = 1; !track.events.empty(); track.events.pop_front(), ++number) {
      const Event& event = track.events.front();
      const std::optional<std::int64_t> at = event.at.scaled(power.value_or(decimals));
      if (!at) {
        warnings.skipped("its time is too large", "event", number);
        continue;
      }
      if (*at < now)
        warnings.note("some events are earlier than the one before, and were given its time");
      now = std::max(now, *at);
      event.opens ? pairer.open(now, event.frame) : pairer.close(now, event.frame);
    }
    flatten_spans(
        std::move(pairer).finish(warnings), warnings,
        [&](StackId caller, std::uint32_t frame) { return push(caller, frame); },
        [&](StackId stack, std::int64_t start, std::int64_t length) {
          context_.samples.set(metric_of(track.measure), Decimal{length, power ? 0 : -decimals});
          context_.samples.add(stack, labels, power ? std::optional(start) : std::nullopt);
        });
  }

  JsonContext& context_;
  JsonReader& json_;
  Holdings& held_;
  std::string exporter_;
  std::vector<FrameText> frames_;
  std::vector<LocationId> locations_;
  std::deque<Track> tracks_;
  /// The samples' stacks, with each frame's number plus 1 in place of a location.
  StackBuilder numbered_stacks_;
  /// The profile's stack for each of those.
  Column<StackId, StackId> stacks_;
};

}  // namespace

std::unique_ptr<JsonFormat> speedscope_format(JsonContext& context) {
  return std::make_unique<SpeedscopeFormat>(context);
}

}  // namespace emberline
