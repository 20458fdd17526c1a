#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/io/bytes.h"
#include "core/readers/android/android.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/java_names.h"
#include "core/readers/common/late_stacks.h"
#include "core/readers/common/text_table.h"

// A method trace has a text part, whose columns are split by tabs, and a binary part:
//
//     *version                  SLOW, the version, the offset of the records, the start time
//     3                         and the size of a record; then for each entry or exit
//     clock=dual                the thread, the method and action, and a time for each clock
//     *threads
//     8  main
//     *methods
//     0x4  shop.Cart  add  (I)V  Cart.java
//     *end
//
// The plain layout starts with the text. The streaming layout has the threads and methods among the
// records, as those of thread 0, and the rest of the text last.
namespace emberline {
namespace {

class ArtTraceReader {
 public:
  explicit ArtTraceReader(ReadContext& context) : context_(context), file_(context.in) {}

  void read() {
    if (context_.in.peek(1).starts_with('*')) {
      Lines lines = lines_of(context_);
      for (std::string_view line; section_ != "*end" && lines.next(line);) read_line(line);
    }
    read_header();
    try {
      while (!context_.in.at_end()) read_record();
      if (section_ != "*end") throw file_.damaged("the file is cut short");
      if (expected_records_ > records_) throw file_.damaged("the file is cut short");
    } catch (const Damaged& damage) {
      context_.warnings.incomplete(std::string(damage.what()) + "; the rest is missing");
    }
    finish();
  }

 private:
  struct Thread {
    std::string name;
    /// The methods that are running, outermost first, each with its stack.
    std::vector<std::pair<std::uint32_t, StackId>> open;
    /// The times of its latest record, in microseconds, for the first and the last clock.
    std::uint32_t first_clock = 0;
    std::uint32_t last_clock = 0;
  };

  void read_line(std::string_view line) {
    if (line.starts_with('*')) {
      section_ = line;
      return;
    }
    if (section_ == "*methods") return read_method(line);
    if (const std::size_t tab = line.find('\t'); section_ == "*threads" && tab != npos)
      return name_thread(parse_integer<std::uint16_t>(line.substr(0, tab)).value_or(0),
                         line.substr(tab + 1));
    const std::string_view key = line.substr(0, line.find('='));
    const std::string_view value = line.substr(std::min(key.size() + 1, line.size()));
    if (key == "clock") clock_ = value;
    if (key == "pid") process_ = value;
    if (key == "num-method-calls") expected_records_ = parse_integer(value).value_or(0);
    if (key == "data-file-overflow" && value == "true")
      context_.warnings.note(
          "the runtime's buffer filled up, so the end of the run is missing; record with a larger "
          "one");
  }

  void name_thread(std::uint16_t id, std::string_view name) {
    threads_[id].name = held_.text(name);
  }

  void read_method(std::string_view line) {
    const std::vector<std::string_view> columns = split(trim(line), '\t');
    const std::optional<std::uint64_t> id = columns[0] == "0" ? 0 : parse_address(columns[0]);
    if (!id || columns.size() < 4) return;
    const std::string type = java_class_name(columns[1]);
    held_.add(2 * line.size() + 2 * sizeof(FrameText));
    methods_[*id] = {fmt::format("{}.{}{}", type, columns[2], java_parameters(columns[3])),
                     java_file_path(type, columns.size() > 4 ? columns[4] : "")};
  }

  void read_header() {
    constexpr std::uint16_t kStreaming = 0xf0;
    const std::uint64_t start = context_.in.offset();
    if (file_.bytes(4) != "SLOW") throw file_.damaged("its records are missing");
    const auto marked_version = file_.number<std::uint16_t>();
    is_streaming_ = (marked_version & kStreaming) == kStreaming;
    const int version = marked_version & ~kStreaming;
    if (version != 2 && version != 3) {
      throw bad_input(fmt::format(
          "it has version {} of Android's method trace, and only 2 and 3 can be read; record a "
          "callstack sample instead, which uses simpleperf",
          version));
    }
    const auto records_offset = file_.number<std::uint16_t>();
    const auto start_micros = file_.number<std::uint64_t>();
    record_size_ = version == 3 ? file_.number<std::uint16_t>() : 10;
    if (record_size_ != 10 && record_size_ != 14) throw file_.damaged("its header is damaged");
    file_.bytes(start + records_offset - context_.in.offset());
    // Some versions count from the device's start, which gives no date.
    const bool is_date =
        start_micros > 1'000'000'000'000'000 && start_micros < 9'000'000'000'000'000;
    if (is_date) out_.metadata().time_nanos = static_cast<std::int64_t>(start_micros) * 1000;
    out_.metadata().writer = "Android runtime";
    // With one clock, `finish` gives this metric its true name.
    samples_.metric("cpu", "nanoseconds");
    if (has_both_clocks()) samples_.metric("wall", "nanoseconds");
  }

  bool has_both_clocks() const { return record_size_ == 14; }

  void read_record() {
    const auto thread = file_.number<std::uint16_t>();
    if (thread == 0 && is_streaming_) return read_definition();
    ByteReader record(file_.bytes(record_size_ - 2));
    const auto method_and_action = record.number<std::uint32_t>();
    const auto first_clock = record.number<std::uint32_t>();
    const auto last_clock = has_both_clocks() ? record.number<std::uint32_t>() : first_clock;
    ++records_;
    end_ = std::max(end_, last_clock);
    Thread& own = threads_[thread];
    advance(thread, own, first_clock, last_clock);
    const std::uint32_t method = method_and_action & ~3U;
    if ((method_and_action & 3) != 0) return leave(own, method);
    check_depth(own.open.size() + 1);
    const StackId caller = own.open.empty() ? StackId::empty : own.open.back().second;
    own.open.emplace_back(method, stacks_.push(caller, method));
  }

  void read_definition() {
    const auto kind = file_.number<std::uint8_t>();
    if (kind == 1) return read_method(file_.bytes(file_.number<std::uint16_t>()));
    if (kind == 2) {
      const auto id = file_.number<std::uint16_t>();
      return name_thread(id, file_.bytes(file_.number<std::uint16_t>()));
    }
    if (kind != 3) throw file_.damaged("a record is damaged");
    for (const std::string_view line : split(file_.bytes(file_.number<std::uint32_t>()), '\n')) {
      if (!line.empty()) read_line(line);
    }
  }

  /// Gives the time since the thread's last record to the methods that it was in.
  void advance(std::uint16_t id, Thread& thread, std::uint32_t first_clock,
               std::uint32_t last_clock) {
    const std::int64_t first = elapsed(std::exchange(thread.first_clock, first_clock), first_clock);
    const std::int64_t start = std::exchange(thread.last_clock, last_clock);
    const std::int64_t last = elapsed(start, last_clock);
    if (thread.open.empty() || first + last == 0) return;
    samples_.set(0, first * 1000);
    if (has_both_clocks()) samples_.set(1, last * 1000);
    samples_.add(thread.open.back().second, labels_(id), start * 1000);
  }

  /// An exception ends a method just as a return does.
  void leave(Thread& thread, std::uint32_t method) {
    // The bound keeps a file full of stray exits from taking quadratic time.
    constexpr std::size_t kSearchDepth = 64;
    for (std::size_t depth = 1; depth <= std::min(thread.open.size(), kSearchDepth); ++depth) {
      if (thread.open[thread.open.size() - depth].first == method)
        return thread.open.resize(thread.open.size() - depth);
    }
    context_.warnings.note(
        "some methods were running before the trace began, and are missing from its stacks");
  }

  void finish() {
    const bool is_cpu_only = !has_both_clocks() && clock_ == "thread-cpu";
    // A thread's CPU clock is not known after its last record, but the wall clock is.
    for (auto& [id, thread] : threads_) {
      if (!is_cpu_only) advance(id, thread, has_both_clocks() ? thread.first_clock : end_, end_);
    }
    if (is_cpu_only) out_.samples().time.clear();
    if (!has_both_clocks() && !is_cpu_only)
      out_.metrics()[0].name = clock_.empty() ? "time" : "wall";
    samples_.prefer(0);
    stacks_.resolve(out_, [&](std::uint32_t id) {
      const auto method = methods_.find(id);
      return intern_location(out_.symbols(),
                             method == methods_.end() ? FrameText{} : method->second);
    });
    labels_.resolve(out_, [&](std::uint16_t id) {
      return samples_.thread(threads_[id].name, process_, std::to_string(id));
    });
  }

  ReadContext& context_;
  ProfileBuilder& out_ = context_.out;
  BinaryReader file_;
  Holdings held_{out_};
  SampleWriter samples_{out_};
  LateStacks<std::uint32_t> stacks_{held_};
  LateLabels<std::uint16_t> labels_{held_};
  std::map<std::uint16_t, Thread> threads_;
  std::map<std::uint64_t, FrameText> methods_;
  std::string section_;
  std::string clock_;
  std::string process_;
  bool is_streaming_ = false;
  std::size_t record_size_ = 0;
  std::int64_t records_ = 0;
  std::int64_t expected_records_ = 0;
  /// The latest time of any record.
  std::uint32_t end_ = 0;
};

}  // namespace

bool is_art_trace(std::string_view head) {
  return head.starts_with("*version\n") ||
         (head.starts_with("SLOW") && head.substr(4, 2).ends_with('\0'));
}

void read_art_trace(ReadContext& context) { ArtTraceReader(context).read(); }

}  // namespace emberline
