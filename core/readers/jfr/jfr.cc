#include "core/readers/jfr/jfr.h"

#include <algorithm>
#include <array>

#include "core/readers/jfr/chunk.h"
#include "core/readers/jfr/doubts.h"
#include "core/readers/jfr/heap.h"
#include "core/readers/jfr/settings.h"
#include "core/readers/jfr/stacks.h"
#include "core/readers/jfr/waits.h"

// Turns the events of a Java Flight Recorder file into samples; chunk.h describes the container.
// The JDK's `jfr print` shows a typical event like this:
//
//     jdk.ExecutionSample {
//       startTime = 10:15:02.120
//       sampledThread = "main" (javaThreadId = 1)
//       stackTrace = [ market.Book.match(Order) line: 42 ... ]
//     }
//
// Such an event has no weight. The sampling period comes from the recording's settings. waits.h and
// heap.h read the events that are not samples of running code.
namespace emberline {
namespace {

using jfr::Value;

/// An event type that becomes samples, with the names of the two metrics that it adds to. Events
/// from different samplers get different metrics, because their sum would mean nothing.
struct EventKind {
  std::string_view type;
  std::string_view count;
  std::string_view weight;
  bool is_allocation = false;
};

constexpr EventKind kWallClock{"profiler.WallClockSample", "wall_samples", "wall"};

/// The first of these that a file has provides its default metric. A thread's CPU clock drives
/// `jdk.CPUTimeSample`. A timer drives the JDK's `jdk.ExecutionSample`, which on a busy machine
/// also counts time in which the thread had no CPU.
constexpr std::array kEventKinds{
    EventKind{"jdk.CPUTimeSample", "cpu_time_samples", "cpu_time"},
    EventKind{"jdk.ExecutionSample", "samples", "cpu"},
    kWallClock,
    EventKind{"jdk.ObjectAllocationSample", "alloc_samples", "alloc_space", true},
    EventKind{"jdk.ObjectAllocationInNewTLAB", "tlab_samples", "tlab_space", true},
    EventKind{"jdk.ObjectAllocationOutsideTLAB", "tlab_samples", "tlab_space", true},
    EventKind{"jdk.NativeMethodSample", "native_samples", "native"},
};

/// A program that writes JFR, with an event type that only that program declares.
struct JfrWriter {
  std::string_view type;
  std::string_view name;
};

/// Other profilers add their chunks to the JDK's, so the first of these that a file has names it.
constexpr std::array kJfrWriters{
    JfrWriter{"datadog.ExecutionSample", "Datadog"},
    JfrWriter{"profiler.Log", "async-profiler"},
    JfrWriter{"jdk.GarbageCollection", "JDK Flight Recorder"},
};

class JfrReader {
 public:
  explicit JfrReader(ReadContext& context) : context_(context), samples_(context.out) {}

  void read() {
    std::optional<Damaged> damage;
    try {
      while (!context_.in.at_end()) read_chunk();
    } catch (const Damaged& found) {
      damage = found;
    }
    for (const EventKind& kind : kEventKinds) prefer({kind.weight, kind.count});
    waits_.finish(context_.warnings);
    heap_.finish();
    prefer({"lock_time", "off_cpu", "inuse_space", "inuse_objects"});
    if (context_.out.samples().size() == 0) {
      if (damage) throw Damaged(*damage);
      const std::string others = doubts_.ignored_events();
      throw bad_input("the recording has no samples of CPU time, waiting or memory" +
                      (others.empty() ? "" : ", only events that are not read (" + others + ")") +
                      "; record with -XX:StartFlightRecording=settings=profile, or with "
                      "async-profiler's event=cpu");
    }
    if (damage)
      context_.warnings.incomplete(std::string(damage->what()) +
                                   "; the rest of the file is missing");
    doubts_.report(context_.warnings);
    if (writer_ != kJfrWriters.end()) context_.out.metadata().writer = writer_->name;
  }

 private:
  /// Makes the first of these metrics that exists the default, unless there is one already.
  void prefer(std::initializer_list<std::string_view> names) {
    const std::vector<Metric>& metrics = context_.out.metrics();
    for (const std::string_view name : names) {
      const auto metric = std::ranges::find(metrics, name, &Metric::name);
      if (metric != metrics.end()) samples_.prefer(metric - metrics.begin());
    }
  }

  void read_chunk() {
    Input& in = context_.in;
    const std::uint64_t offset = in.offset();
    const std::string_view header = in.peek(jfr::kHeaderSize);
    if (header.size() < jfr::kHeaderSize)
      throw Damaged("the file is cut short", offset + header.size());
    const auto version = load_number<std::uint16_t>(header.data() + 4, std::endian::big);
    const auto size = load_number<std::uint64_t>(header.data() + 8, std::endian::big);
    if (is_jfr(header) && version != 1 && version != 2) {
      throw Damaged("a chunk is in JFR's format " + std::to_string(version) +
                        ", but only 1 and 2 (JDK 8u262 and later) can be read,",
                    offset);
    }
    if (!is_jfr(header) || size < jfr::kHeaderSize) throw Damaged("a chunk is damaged", offset);
    // Grow the buffer by doubling, so that a damaged size cannot allocate far more than the file
    // has.
    std::size_t held = jfr::kHeaderSize;
    while (held < size && in.peek(held).size() >= held) {
      held = std::min<std::uint64_t>(2 * held, size);
      context_.out.check_memory(held);
    }
    const std::string_view bytes = in.peek(held).substr(0, size);
    in.skip(bytes.size());
    try {
      jfr::Chunk chunk(bytes, offset, context_);
      read_events(chunk);
    } catch (const Damaged&) {
      // If the chunk is incomplete, report the cut below instead of the damage that it caused.
      if (bytes.size() == size) throw;
    }
    if (bytes.size() < size) throw Damaged("the file is cut short", in.offset());
  }

  void read_events(jfr::Chunk& chunk) {
    stacks_.start_chunk();
    Metadata& metadata = context_.out.metadata();
    if (metadata.time_nanos == 0) metadata.time_nanos = chunk.start_nanos();
    metadata.duration_nanos = checked_add(metadata.duration_nanos, chunk.duration_nanos());
    writer_ = std::find_if(kJfrWriters.begin(), writer_,
                           [&](const JfrWriter& writer) { return chunk.declares(writer.type); });
    // Settings can come after the samples that they apply to, so they get a pass of their own.
    settings_.read(chunk, held_);
    chunk.for_each_event([&](const Value& event) {
      const auto kind = std::ranges::find(kEventKinds, event.type().name, &EventKind::type);
      if (kind == kEventKinds.end()) {
        if (!waits_.read(event, chunk) && !heap_.read(event, chunk))
          doubts_.ignored(event, settings_.is_async_profiler());
        return;
      }
      const bool is_wall = kind->type == "jdk.ExecutionSample" && settings_.is_wall_clock(event);
      add_sample(is_wall ? kWallClock : *kind, event, chunk);
    });
  }

  /// Returns the event's bytes or nanoseconds, or nothing if the sampling period is unknown.
  std::optional<std::int64_t> weight_of(const EventKind& kind, const Value& event,
                                        const jfr::Chunk& chunk, std::int64_t count) {
    if (kind.is_allocation) {
      // A sample stands for more than its one object: for its `weight`, or for the whole
      // thread-local allocation buffer (TLAB) that the object started.
      for (const std::string_view field : {"weight", "tlabSize"}) {
        if (const std::int64_t bytes = event[field].integer(); bytes > 0) return bytes;
      }
      return std::max<std::int64_t>(event["allocationSize"].integer(), 0);
    }
    if (const Value own = event["samplingPeriod"]) {
      return elapsed(chunk.nanos_at(0), chunk.nanos_at(own.integer()));
    }
    if (kind.type != kWallClock.type) return settings_.period_of(event);
    // async-profiler batches several wall-clock samples into one event.
    const std::optional<std::int64_t> period = settings_.wall_period();
    return period ? std::optional(checked_multiply(*period, count)) : std::nullopt;
  }

  void add_sample(const EventKind& kind, const Value& event, const jfr::Chunk& chunk) {
    LabelSetId labels = stacks_.labels_of(event, event["objectClass"]);
    const StackId stack = stacks_.stack_of(event["stackTrace"]);
    const std::int64_t time = chunk.nanos_at(event["startTime"].integer());
    const std::int64_t count = std::max<std::int64_t>(event["samples"].integer(), 1);
    const std::optional<std::int64_t> weight = weight_of(kind, event, chunk, count);
    doubts_.read(event, kind.weight, weight, time);
    samples_.set(samples_.metric(kind.count, "count"), count);
    if (weight) {
      samples_.set(samples_.metric(kind.weight, kind.is_allocation ? "bytes" : "nanoseconds"),
                   *weight);
    }
    if (kind.type == kWallClock.type) labels = waits_.note_state(event, labels);
    samples_.add(stack, labels, time);
  }

  ReadContext& context_;
  SampleWriter samples_;
  Holdings held_{context_.out};
  jfr::Settings settings_;
  jfr::Doubts doubts_{held_};
  decltype(kJfrWriters)::const_iterator writer_ = kJfrWriters.end();
  jfr::Stacks stacks_{context_, samples_};
  jfr::Waits waits_{context_.out, samples_, stacks_, held_};
  jfr::Heap heap_{context_.out, samples_, stacks_, held_};
};

}  // namespace

bool is_jfr(std::string_view head) { return head.starts_with(std::string_view("FLR\0", 4)); }

void read_jfr(ReadContext& context) { JfrReader(context).read(); }

}  // namespace emberline
