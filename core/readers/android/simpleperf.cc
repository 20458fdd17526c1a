#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "core/io/binary.h"
#include "core/readers/android/android.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/late_stacks.h"
#include "core/readers/common/text_table.h"
#include "core/readers/pprof/wire.h"

// After `SIMPLEPERF` and a version come records, each a 32-bit size and a protobuf message with one
// field. A size of 0 ends the file. The names of the events come first, and the tables of files and
// threads after all samples. The fields' numbers are those of cmd_report_sample.proto.
namespace emberline {
namespace {

using wire::Field;

bool is_java_code(std::string_view path) {
  return path.starts_with("[JIT") ||
         std::ranges::any_of(std::array{".apk", ".jar", ".dex", ".odex", ".oat", ".vdex"},
                             [&](const char* ending) { return path.ends_with(ending); });
}

class SimpleperfReader {
 public:
  explicit SimpleperfReader(ReadContext& context) : context_(context), file_(context.in) {}

  void read() {
    file_.bytes(10);
    if (const auto version = file_.number<std::uint16_t>(); version != 1) {
      throw bad_input(
          fmt::format("it has version {} of simpleperf's report, and only 1 can be read", version));
    }
    out_.metadata().writer = "simpleperf";
    try {
      while (const auto size = file_.number<std::uint32_t>()) read_record(file_.bytes(size));
    } catch (const Damaged& damage) {
      if (binaries_.empty())
        throw bad_input(std::string(damage.what()) + ", before the table that names its functions");
      context_.warnings.incomplete(std::string(damage.what()) +
                                   "; some functions and threads have no names");
    }
    stacks_.resolve(out_, [&](const Symbol& symbol) { return location_of(symbol); });
    labels_.resolve(out_, [&](std::uint64_t id) {
      const Thread& thread = threads_[id];
      return samples_.thread(
          thread.name,
          thread.process == 0 ? "" : process_label(package_, std::to_string(thread.process)),
          std::to_string(id));
    });
  }

 private:
  /// A file's id, and an index among its symbols. That is -1 for an unknown function.
  using Symbol = std::pair<std::uint64_t, std::uint64_t>;
  struct Binary {
    std::string path;
    std::vector<std::string> symbols;
  };
  struct Thread {
    std::uint64_t process = 0;
    std::string name;
  };

  template <class Visit>
  void fields(std::string_view message, Visit visit) const {
    const auto each = [&](const Field& field, std::string_view payload, std::string_view) {
      visit(field.number, field.varint, payload);
      return true;
    };
    if (!wire::for_each_field(message, each)) throw file_.damaged("a record is damaged");
  }

  void read_record(std::string_view record) {
    fields(record, [&](std::uint64_t kind, std::uint64_t, std::string_view message) {
      if (kind == 1) read_sample(message);
      if (kind == 2) read_losses(message);
      if (kind == 3) read_binary(message);
      if (kind == 4) read_thread(message);
      if (kind == 5) read_events(message);
      if (kind == 6) read_switch(message);
    });
  }

  void read_events(std::string_view message) {
    fields(message, [&](std::uint64_t number, std::uint64_t, std::string_view text) {
      if (number == 2) package_ = text;
      if (number != 1) return;
      const bool is_clock = text.starts_with("cpu-clock") || text.starts_with("task-clock");
      if (text == "sched:sched_switch") switch_event_ = events_.size();
      samples_.count_metric();
      held_.keep(events_,
                 samples_.prefer(samples_.metric(text, is_clock ? "nanoseconds" : "count")));
    });
  }

  void read_sample(std::string_view message) {
    std::array<std::uint64_t, 6> values{};
    const auto& [unused, time, thread, no_frames, count, event] = values;
    frames_.clear();
    fields(message, [&](std::uint64_t number, std::uint64_t value, std::string_view frame) {
      if (number < values.size()) values[number] = value;
      if (number != 3) return;
      Symbol& symbol = frames_.emplace_back();
      check_depth(frames_.size());
      fields(frame, [&](std::uint64_t part, std::uint64_t id, std::string_view) {
        if (part == 2) symbol.first = id;
        if (part == 3) symbol.second = id;
      });
    });
    if (count > INT64_MAX || time > INT64_MAX || (event >= events_.size() && event > 0))
      return context_.warnings.skipped("its event is unknown", "byte", context_.in.offset());
    StackId stack = StackId::empty;
    for (const Symbol& symbol : frames_ | std::views::reverse) stack = stacks_.push(stack, symbol);
    end_wait(thread, time);
    if (event == switch_event_) {
      held_.add(waits_.contains(thread) ? 0 : 64);
      waits_[thread] = out_.samples().size();
    }
    if (event == 0) samples_.set(samples_.count_metric(), 1);
    // The first reports did not name their event.
    if (!events_.empty()) samples_.set(events_[event], static_cast<std::int64_t>(count));
    samples_.add(stack, labels_(thread), static_cast<std::int64_t>(time));
  }

  void read_switch(std::string_view message) {
    std::array<std::uint64_t, 4> values{};
    const auto& [unused, goes_on, time, thread] = values;
    fields(message, [&](std::uint64_t number, std::uint64_t value, std::string_view) {
      if (number < values.size()) values[number] = value;
    });
    if (goes_on != 0 && time <= INT64_MAX) end_wait(thread, time);
  }

  /// A thread is off the CPU from a sample of `sched_switch` until it is next seen.
  void end_wait(std::uint64_t thread, std::uint64_t time) {
    const auto wait = waits_.find(thread);
    if (wait == waits_.end() || !wait->second) return;
    const std::size_t sample = *std::exchange(wait->second, std::nullopt);
    const std::size_t metric = samples_.metric("off_cpu", "nanoseconds");
    SampleTable& table = out_.samples();
    table.values[metric][sample] = elapsed(table.time[sample], static_cast<std::int64_t>(time));
  }

  void read_losses(std::string_view message) {
    fields(message, [&](std::uint64_t number, std::uint64_t lost, std::string_view) {
      if (number == 2 && lost > 0)
        context_.warnings.note(fmt::format(
            "simpleperf lost {} samples, so costs are too low; record at a lower frequency", lost));
    });
  }

  void read_binary(std::string_view message) {
    std::uint64_t id = 0;
    Binary binary;
    held_.add(2 * sizeof(Binary));
    fields(message, [&](std::uint64_t number, std::uint64_t value, std::string_view text) {
      if (number == 1) id = value;
      if (number == 2) binary.path = held_.text(text);
      if (number == 3) held_.keep(binary.symbols, std::string(held_.text(text)));
    });
    binaries_[id] = std::move(binary);
  }

  void read_thread(std::string_view message) {
    std::uint64_t id = 0;
    Thread thread;
    held_.add(2 * sizeof(Thread));
    fields(message, [&](std::uint64_t number, std::uint64_t value, std::string_view text) {
      if (number == 1) id = value;
      if (number == 2) thread.process = value;
      if (number == 3) thread.name = held_.text(text);
    });
    threads_[id] = std::move(thread);
  }

  LocationId location_of(const Symbol& symbol) {
    const auto& [path, names] = binaries_[symbol.first];
    SymbolBuilder& symbols = out_.symbols();
    const MappingId mapping = symbols.module(path);
    if (symbol.second >= names.size()) return symbols.location({}, mapping);
    const std::string& name = names[symbol.second];
    const std::size_t dot = name.rfind('.');
    // An .apk holds native libraries too.
    if (!is_java_code(path) || dot == npos || name.find_first_of(": ") != npos)
      return intern_native_location(symbols, {name}, mapping);
    return intern_location(symbols, {name, java_source_path(name.substr(0, dot))}, mapping);
  }

  ReadContext& context_;
  ProfileBuilder& out_ = context_.out;
  BinaryReader file_;
  Holdings held_{out_};
  SampleWriter samples_{out_};
  LateStacks<Symbol> stacks_{held_};
  LateLabels<std::uint64_t> labels_{held_};
  /// The metric of each event.
  std::vector<std::size_t> events_;
  std::optional<std::size_t> switch_event_;
  std::string package_;
  std::map<std::uint64_t, Binary> binaries_;
  std::map<std::uint64_t, Thread> threads_;
  /// For each thread that is off the CPU, the sample with which it left.
  std::map<std::uint64_t, std::optional<std::size_t>> waits_;
  std::vector<Symbol> frames_;
};

}  // namespace

bool is_simpleperf(std::string_view head) {
  return head.starts_with("SIMPLEPERF") && head.substr(10, 2).ends_with('\0');
}

void read_simpleperf(ReadContext& context) { SimpleperfReader(context).read(); }

}  // namespace emberline
