#include "core/readers/dotnet/nettrace.h"

#include <fmt/format.h>

#include "core/readers/common/frames.h"
#include "core/readers/common/late_stacks.h"
#include "core/readers/common/text_table.h"
#include "core/readers/dotnet/code_map.h"
#include "core/readers/dotnet/container.h"
#include "core/readers/dotnet/frames.h"

// Turns the events of a .NET trace into samples; container.h describes the file. Stacks hold only
// addresses, and the rundown that names them comes at the end.
namespace emberline {
namespace {

using dotnet::Event;
using dotnet::EventKind;
using dotnet::InProcess;

/// Measures the time that each sample stands for. The runtime samples all threads in a round and
/// then sleeps, on a busy machine for several times the interval that it states.
class SampleClock {
 public:
  explicit SampleClock(std::int64_t interval) : interval_(interval), length_(interval) {}

  /// Returns the time since the round before. `last_round` is the thread's own, and is updated.
  std::int64_t weigh(std::uint64_t& last_round, std::int64_t now) {
    // A longer gap means that the process was stopped, as by a debugger, or that samples were lost.
    constexpr std::int64_t kLongestRound = 1'000'000'000;
    if (last_round == round_ || !start_) {
      const std::int64_t gap = elapsed(start_.value_or(now), now);
      length_ = gap > 0 && gap <= kLongestRound ? gap : interval_;
      start_ = now;
      ++round_;
    }
    last_round = round_;
    return length_;
  }

 private:
  std::int64_t interval_;
  std::int64_t length_;
  std::optional<std::int64_t> start_;
  std::uint64_t round_ = 1;
};

class NettraceReader {
 public:
  explicit NettraceReader(ReadContext& context) : context_(context), out_(context.out) {}

  void read() {
    watch_memory(context_);
    std::optional<Damaged> damage;
    try {
      container_.read([&](Event& event) { take(event); });
    } catch (const Damaged& found) {
      damage = found;
    }
    if (out_.samples().size() == 0) {
      if (damage) throw Damaged(*damage);
      throw bad_input(
          "the trace has no samples and no allocations; record with the provider "
          "Microsoft-DotNETCore-SampleProfiler, or Microsoft-Windows-DotNETRuntime:0x1:5");
    }
    warn(damage);
    out_.metadata().duration_nanos = container_.last_nanos();
    choose_default();
    code_.join_maps();
    stacks_.resolve(out_, dotnet::locate_addresses(stacks_.frames(), code_, context_));
    set_polls_apart();
  }

 private:
  struct SampleMetrics {
    std::size_t count;
    std::size_t cpu;
    std::size_t wall;
  };
  struct KnownThread {
    LabelSetId labels{};
    std::uint64_t last_round = 0;
  };

  void take(Event& event) {
    const EventKind kind = event.type.kind;
    if (kind == EventKind::sample) return add_sample(event);
    if (kind == EventKind::allocation) return add_allocation(event);
    if (kind == EventKind::native_sample) return add_native_sample(event);
    if (kind == EventKind::native_process) return name_process(event);
    has_rundown_ |= event.type.is_rundown;
    code_.read(event);
  }

  void add_sample(Event& event) {
    constexpr std::uint32_t kInManagedCode = 2;
    const bool is_running = event.payload.number<std::uint32_t>() == kInManagedCode;
    if (!metrics_) {
      metrics_ = {samples_.count_metric(), samples_.metric("cpu", "nanoseconds"),
                  samples_.metric("wall", "nanoseconds")};
    }
    ++sampled_;
    running_ += is_running ? 1 : 0;
    KnownThread& thread = thread_of(event);
    const std::int64_t length = clock_.weigh(thread.last_round, event.nanos);
    samples_.set(metrics_->count, 1);
    samples_.set(metrics_->cpu, is_running ? length : 0);
    samples_.set(metrics_->wall, length);
    samples_.add(stack_of(event, is_running), thread.labels, event.nanos - length);
  }

  /// The runtime reports the object that crosses each mark of about 100 kB, for all of those bytes.
  void add_allocation(Event& event) {
    ByteReader& in = event.payload;
    std::int64_t bytes = in.number<std::uint32_t>();
    std::string type;
    if (event.type.version >= 2) {
      in.bytes(6);
      bytes = in.number<std::int64_t>();
      in.bytes(container_.pointer_size());
      type = dotnet::wide_text(in);
    }
    if (bytes < 0) in.refuse();
    LabelSetId labels = thread_of(event).labels;
    if (!type.empty()) labels = out_.with_label(labels, out_.text_label("class", type));
    samples_.set(samples_.metric("alloc_space", "bytes"), bytes);
    samples_.add(stack_of(event, false), labels, event.nanos);
  }

  void add_native_sample(Event& event) {
    const auto weight = static_cast<std::int64_t>(event.payload.varint());
    if (weight < 0) event.payload.refuse();
    has_native_samples_ = true;
    samples_.set(samples_.prefer(samples_.metric("cpu_samples", "count")), weight);
    samples_.add(stack_of(event, true), thread_of(event).labels, event.nanos);
  }

  void name_process(Event& event) {
    ByteReader& in = event.payload;
    in.varint();  // Its id within its own namespace.
    held_.add(64);
    process_names_[event.thread.process] = held_.text(in.bytes(in.number<std::uint16_t>()));
  }

  KnownThread& thread_of(Event& event) {
    dotnet::TraceThread& thread = event.thread;
    if (thread.mark == 0) {
      const std::string process = thread.process == 0 ? "" : std::to_string(thread.process);
      held_.keep(threads_, {samples_.thread(thread.name,
                                            process_label(process_names_[thread.process], process),
                                            std::to_string(thread.id))});
      thread.mark = static_cast<std::uint32_t>(threads_.size());
    }
    return threads_[thread.mark - 1];
  }

  /// All addresses but that of a running leaf are return addresses, just after their calls.
  StackId stack_of(Event& event, bool is_leaf_running) {
    // The processes of a trace of the whole machine may have equal addresses.
    if (event.marks.process != event.thread.process) event.marks = {event.thread.process};
    StackId& known = event.marks.stacks[is_leaf_running ? 1 : 0];
    if (known != StackId::empty) return known;
    const std::string_view addresses = event.addresses;
    const std::size_t size = container_.pointer_size();
    for (std::size_t at = addresses.size(); at > 0;) {
      at -= size;
      const std::uint64_t address = size == 8 ? load_number<std::uint64_t>(&addresses[at])
                                              : load_number<std::uint32_t>(&addresses[at]);
      known = stacks_.push(known,
                           {event.thread.process, address - (at == 0 && is_leaf_running ? 0 : 1)});
    }
    return known;
  }

  /// A thread that the runtime cannot interrupt runs on to the next call that asks whether it
  /// should stop, as `Array.Copy` does. That stack is not where the time went, and would make a
  /// cold line look like the hottest.
  void set_polls_apart() {
    if (!metrics_) return;
    const Symbols& symbols = out_.symbols().symbols();
    SampleTable& samples = out_.samples();
    std::size_t polls = 0;
    StackId unknown = StackId::empty;
    for (std::size_t s = 0; s < samples.size(); ++s) {
      if (samples.values[metrics_->cpu][s] == 0) continue;
      const FrameId leaf =
          symbols.locations[out_.stacks().location(samples.stack[s])].frames.back();
      if (!symbols.strings[symbols.function_of(leaf).name].starts_with(
              "System.Threading.Thread.PollGC"))
        continue;
      if (polls++ == 0)
        unknown = out_.stacks().push(
            StackId::empty, intern_location(out_.symbols(), {"(unknown code before a GC poll)"}));
      samples.stack[s] = unknown;
    }
    if (polls * 20 <= running_) return;
    context_.warnings.note(fmt::format(
        "in {}% of its running samples .NET stopped the thread only at a later GC poll, so it is "
        "not known which code had that time; perf, with DOTNET_PerfMapEnabled=1, can tell",
        100 * polls / running_));
  }

  /// Waiting threads would swamp the running ones. But a handful of samples ranks nothing.
  void choose_default() {
    constexpr std::size_t kEnough = 20;
    const bool is_mostly_outside = running_ < kEnough && running_ * kEnough < sampled_;
    samples_.prefer(!metrics_ ? 0 : is_mostly_outside ? metrics_->wall : metrics_->cpu);
    if (!is_mostly_outside) return;
    context_.warnings.note(fmt::format(
        "only {} of its {} samples are in managed code, so its threads were nearly always waiting "
        "or in native code; `wall` is shown, and not `cpu`",
        running_, sampled_));
  }

  void warn(const std::optional<Damaged>& damage) {
    Warnings& warnings = context_.warnings;
    const bool lacks_names = !has_rundown_ && !has_native_samples_;
    if (damage) {
      warnings.incomplete(std::string(damage->what()) +
                          (lacks_names
                               ? ", as when the program is stopped with Ctrl+C or killed; .NET "
                                 "lists its methods only at a normal exit, so some have no names"
                               : "; the rest of the file is missing"));
    } else if (lacks_names) {
      warnings.note(
          "it was recorded without the rundown that lists all methods, so some have no names");
    }
    if (container_.dropped_events() > 0) {
      warnings.note(fmt::format(
          "the runtime dropped {} events, so costs are too low; raise DOTNET_EventPipeCircularMB, "
          "or dotnet-trace's --buffersize",
          container_.dropped_events()));
    }
  }

  ReadContext& context_;
  ProfileBuilder& out_;
  Holdings held_{out_};
  SampleWriter samples_{out_};
  dotnet::Container container_{context_, held_};
  dotnet::CodeMap code_{held_};
  LateStacks<InProcess> stacks_{held_};
  SampleClock clock_{container_.interval_nanos()};
  std::optional<SampleMetrics> metrics_;
  std::vector<KnownThread> threads_;
  std::map<std::uint64_t, std::string> process_names_;
  std::uint64_t sampled_ = 0;
  std::uint64_t running_ = 0;
  bool has_rundown_ = false;
  bool has_native_samples_ = false;
};

}  // namespace

bool is_nettrace(std::string_view head) {
  return head.starts_with("Nettrace") && head.substr(8, 4).find('\0') != npos;
}

void read_nettrace(ReadContext& context) { NettraceReader(context).read(); }

}  // namespace emberline
