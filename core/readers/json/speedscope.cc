#include <algorithm>
#include <array>
#include <deque>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/common/affixes.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/trees.h"
#include "core/readers/json/format.h"
#include "core/readers/json/written_stacks.h"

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
      : context_(context), json_(context.json), held_(context.held), stacks_(context) {}

  bool take(std::string_view key) override {
    if (key == "frames") {
      has_frames_key_ = true;
      json_.items([&] { read_frame(); });
    } else if (key == "profiles") {
      has_profiles_key_ = true;
      json_.items([&] { read_track(); });
    } else if (key == "exporter") {
      exporter_ = json_.text();
    } else {
      return false;
    }
    return true;
  }

  bool found() const override { return !tracks_.empty() || (has_frames_key_ && has_profiles_key_); }

  void build() override {
    Metadata& metadata = context_.read.out.metadata();
    metadata.format = "speedscope";
    if (stacks_.frames().empty() && !json_.damage().empty()) {
      throw bad_input(json_.damage() + ", before the names of its frames");
    }
    constexpr std::size_t kLongestExporter = 80;
    metadata.writer = repair_utf8(exporter_.substr(0, kLongestExporter));
    const WriterDialect* dialect = find_dialect();
    stacks_.resolve(dialect);
    const auto kinds = dialect != nullptr ? dialect->tracks : std::span<const TrackKind>();
    for (Track& track : tracks_) {
      std::string_view thread = track.name;
      track.measure = checked_measure(track.unit);
      bool counts_samples = true;
      for (const TrackKind& kind : kinds) {
        if (!take_prefix(thread, kind.prefix)) continue;
        track.measure.metric = kind.metric;
        // Profiles of different kinds repeat the same samples, so only the first kind counts them.
        counts_samples = metadata.default_metric.empty() || metadata.default_metric == kind.metric;
      }
      stacks_.set_thread(thread);
      add_samples(track, counts_samples);
      add_events(track);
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
    std::string unit;
    Measure measure;
    std::optional<std::size_t> metric;
    Decimal start;
    std::deque<StackId> samples;
    std::deque<Decimal> weights;
    bool has_weights = false;
    std::deque<Event> events;
  };

  void read_frame() {
    FrameText frame;
    json_.members([&](std::string_view key) {
      if (key == "name") frame.name = json_.text();
      if (key == "file") frame.file = uri_to_path_text(json_.text());
      if (key == "line") frame.line = line_number(json_.integer());
      if (key == "col") frame.column = line_number(json_.integer());
    });
    stacks_.add_frame(std::move(frame));
  }

  std::uint32_t read_frame_number() {
    const std::int64_t number = json_.integer().value_or(-1);
    return number >= 0 && number < kNoFrame ? static_cast<std::uint32_t>(number) : kNoFrame;
  }

  void read_track() {
    Track track;
    json_.members([&](std::string_view key) {
      if (key == "name") track.name = held_.text(json_.text());
      if (key == "unit") track.unit = held_.text(json_.text());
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
      stack = stacks_.push(stack, read_frame_number());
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

  const WriterDialect* find_dialect() const {
    if (const WriterDialect* named = dialect_of_exporter(exporter_)) return named;
    for (const FrameText& frame : stacks_.frames()) {
      const WriterDialect* shown = frame.file.empty() ? dialect_with_state(frame.name) : nullptr;
      if (shown != nullptr) return shown;
    }
    return nullptr;
  }

  Measure checked_measure(std::string_view unit) {
    const Measure measure = measure_of(unit);
    constexpr std::array<std::string_view, 4> kCounts{"", "none", "count", "samples"};
    if (measure.metric_unit == "count" && std::ranges::count(kCounts, unit) == 0) {
      context_.read.warnings.note("the unit " + quoted_excerpt(unit) +
                                  " is not one of speedscope's, so its weights are plain numbers");
    }
    return measure;
  }

  /// Adds the track's metric when its first sample needs it.
  std::size_t metric_of(Track& track) {
    SampleWriter& writer = context_.samples;
    if (!track.metric)
      track.metric = writer.prefer(writer.metric(track.measure.metric, track.measure.metric_unit));
    return *track.metric;
  }

  void add_samples(Track& track, bool counts_samples) {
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
      if (counts_samples) writer.set(writer.count_metric(), 1);
      if (track.has_weights) writer.set(metric_of(track), power ? Decimal{*whole} : weight);
      stacks_.add_sample(track.samples.front(), now);
      if (now) now = checked_add(*now, *whole);
    }
    if (!track.weights.empty()) {
      context_.read.warnings.note("a profile has more weights than samples; the rest were ignored");
    }
  }

  void add_events(Track& track) {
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
        std::move(pairer).finish(warnings), 0, warnings,
        [&](StackId caller, std::uint32_t frame) { return stacks_.push(caller, frame); },
        [&](StackId stack, std::int64_t start, std::int64_t length) {
          context_.samples.set(metric_of(track), Decimal{length, power ? 0 : -decimals});
          stacks_.add_sample(stack, power ? std::optional(start) : std::nullopt);
        });
  }

  JsonContext& context_;
  JsonReader& json_;
  Holdings& held_;
  std::string exporter_;
  bool has_frames_key_ = false;
  bool has_profiles_key_ = false;
  WrittenStacks stacks_;
  std::deque<Track> tracks_;
};

}  // namespace

std::unique_ptr<JsonFormat> speedscope_format(JsonContext& context) {
  return std::make_unique<SpeedscopeFormat>(context);
}

}  // namespace emberline
