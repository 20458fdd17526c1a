#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/native/object_file.h"
#include "core/readers/apple/apple.h"
#include "core/readers/common/affixes.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"

// macOS's `sample` prints a call tree for each thread. A count includes the callees, and its column
// gives the depth. The tables after the tree repeat its numbers.
//
//     Analysis of sampling app (pid 7) every 1 millisecond
//     Path:            /Applications/app
//     Call graph:
//         90 Thread_5120   DispatchQueue_1: com.apple.main-thread  (serial)
//         + 90 main  (in app) + 508  [0x104a330dc]  main.swift:11
//         +   83 Album.sum()  (in app) + 100,108,...  [0x104a3343c,0x104a33444,...]  Album.swift:9
//         +   7 ???  (in dyld)  load address 0x180a4c000 + 0x221f4  [0x180a6e1f4]
//
//     Total number in stack (recursive counted multiple, when >=5):
namespace emberline {
namespace {

constexpr std::string_view kSampleTitle = "Analysis of sampling ";
constexpr std::string_view kCallGraph = "Call graph:";
constexpr std::string_view kTreeMarks = " +!:|";
/// The system calls in which a thread does nothing but wait.
constexpr auto kWaitingCalls = std::to_array<std::string_view>(
    {"__psynch_cvwait", "__psynch_mutexwait", "__select", "__semwait_signal", "__sigsuspend",
     "__ulock_wait", "__ulock_wait2", "__wait4", "__workq_kernreturn", "kevent", "kevent64",
     "mach_msg2_trap", "mach_msg_trap", "poll", "semaphore_timedwait_trap", "semaphore_wait_trap"});

/// Returns what lies between `before` and the next `after`, or an empty view.
std::string_view text_between(std::string_view text, std::string_view before, char after) {
  const std::size_t start = text.find(before);
  if (start == npos) return {};
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

class MacSampleReader {
 public:
  explicit MacSampleReader(ReadContext& context) : context_(context), lines_(lines_of(context)) {}

  void read() {
    out_.metadata().writer = "sample";
    samples_.count_metric();
    for (std::string_view line; lines_.next(line);) {
      if (trim(line).empty()) continue;
      if (is_in_tree_ && kTreeMarks.find(line.front()) != npos) {
        if (lines_.terminated()) read_row(line);
        continue;
      }
      close_down_to(0);
      is_in_tree_ = trim(line) == kCallGraph;
      read_header(line);
    }
    // The open rows may lack callees, so the rest of their counts is not known to be their own.
    if (is_in_tree_ || out_.samples().size() == 0)
      context_.warnings.incomplete("its call graph is cut short or missing");
    if (waiting_ <= all_ / 2) return;
    context_.warnings.note(
        fmt::format("{:.0f}% of its samples are of threads that wait in a system call; to see only "
                    "the work, leave out the label state=waiting",
                    std::floor(100 * waiting_ / all_)));
  }

 private:
  struct Row {
    std::size_t column = 0;
    StackId stack{};
    /// The count, less those of the callees so far.
    std::int64_t self = 0;
    /// The row could not be read, and is left out with its callees.
    bool is_lost = false;
    bool waits = false;
  };

  void read_header(std::string_view line) {
    if (take_prefix(line, "Path:")) program_ = trim(line);
    if (!take_prefix(line, kSampleTitle)) return;
    process_ =
        process_label(line.substr(0, line.rfind(" (pid ")), text_between(line, " (pid ", ')'));
    const auto interval = parse_integer<std::uint32_t>(text_between(line, ") every ", ' '));
    if (!interval || line.find(" millisecond") == npos) return;
    out_.metadata().period = std::int64_t{*interval} * 1'000'000;
    out_.metadata().period_type = {"wall", "nanoseconds"};
  }

  void read_row(std::string_view line) {
    const std::size_t column = std::min(line.find_first_not_of(kTreeMarks), line.size());
    std::string_view text = line.substr(column);
    const std::optional<std::int64_t> count = parse_integer(take_word(text));
    text = trim(text);
    close_down_to(column);
    const bool is_thread = open_.empty();
    if (!is_thread && open_.back().is_lost) return;
    const bool fits = is_thread ? text.starts_with("Thread_")
                                : column == open_.back().column + 2 && count <= open_.back().self;
    if (!count || *count < 0 || !fits) {
      context_.warnings.skipped(
          "its count or its depth is wrong, so its callees count as its caller's own cost", "line",
          lines_.number());
      return open_.push_back({.column = column, .is_lost = true});
    }
    check_depth(open_.size());
    if (is_thread) {
      thread_ = labels_of(text);
      return open_.push_back({column, StackId::empty, *count});
    }
    open_.back().self -= *count;
    const LocationId location = locations_.get(text, [&] { return location_of(text); });
    const bool waits = std::ranges::count(kWaitingCalls, take_word(text)) > 0;
    open_.push_back({.column = column,
                     .stack = out_.stacks().push(open_.back().stack, location),
                     .self = *count,
                     .waits = waits});
  }

  void close_down_to(std::size_t column) {
    for (; !open_.empty() && open_.back().column >= column; open_.pop_back()) {
      const Row& row = open_.back();
      if (row.self == 0) continue;
      all_ += static_cast<double>(row.self);
      waiting_ += row.waits ? static_cast<double>(row.self) : 0;
      samples_.set(0, row.self);
      samples_.add(row.stack, row.waits
                                  ? out_.with_label(thread_, out_.text_label("state", "waiting"))
                                  : thread_);
    }
  }

  /// A thread is `Thread_8` or `Thread_8: name`, and then perhaps its dispatch queue.
  LabelSetId labels_of(std::string_view text) {
    const std::size_t queue_at = text.find("   DispatchQueue_");
    std::string_view queue = queue_at == npos ? "" : text.substr(queue_at);
    queue.remove_prefix(queue.find(": ") == npos ? queue.size() : queue.find(": ") + 2);
    queue = queue.substr(0, queue.rfind("  ("));
    text = text.substr(0, queue_at);
    take_prefix(text, "Thread_");
    const std::size_t colon = text.find(':');
    const std::string_view name = colon == npos ? queue : trim(text.substr(colon + 1));
    return samples_.thread(name, process_, trim(text.substr(0, colon)));
  }

  LocationId location_of(std::string_view text) {
    SymbolBuilder& symbols = out_.symbols();
    const std::size_t in = text.find("  (in ");
    FrameText frame{std::string(text.substr(0, std::min(in, text.find("  [0x"))))};
    std::string_view rest = in == npos ? "" : text.substr(in + 6);
    const std::string_view module =
        rest.substr(0, std::min({rest.find(") + "), rest.find(")  "), rest.rfind(')')}));
    const bool is_program = !module.empty() && module == base_name(program_);
    // Only the program's own path is known, so the load can symbolize no other binary.
    const MappingId mapping =
        module.empty() || module == "<unknown binary>"
            ? MappingId::none
            : mappings_.get(module, [&] {
                return symbols.mapping({.file = symbols.string(is_program ? program_ : module),
                                        .limit = native::kFileOffsets,
                                        .has_functions = !is_program});
              });
    if (frame.name == "???") {
      const auto offset = parse_address(text_between(rest.substr(module.size()), " + ", ' '));
      return symbols.location({}, mapping, offset > 0U ? *offset - 1 : 0);
    }
    const std::size_t addresses_end = rest.find("]  ", rest.find("  [0x"));
    std::string_view place = addresses_end == npos ? "" : rest.substr(addresses_end + 3);
    frame.line = take_line(place).value_or(0);
    if (frame.line > 0) frame.file = place;
    return intern_native_location(symbols, std::move(frame), mapping);
  }

  ReadContext& context_;
  ProfileBuilder& out_ = context_.out;
  Lines lines_;
  SampleWriter samples_{out_};
  Holdings held_{out_};
  TextTable<LocationId> locations_{held_};
  TextTable<MappingId> mappings_{held_};
  std::string program_;
  std::string process_;
  bool is_in_tree_ = false;
  LabelSetId thread_{};
  double all_ = 0;
  double waiting_ = 0;
  /// The current row and its callers, starting with the thread's row.
  std::vector<Row> open_;
};

}  // namespace

bool is_mac_sample(std::string_view head) {
  if (find_line(head, kSampleTitle) != npos) return true;
  const std::size_t graph = find_line(head, kCallGraph);
  if (graph == npos) return false;
  std::string_view first_row = trim(head.substr(graph + kCallGraph.size()));
  return is_digits(take_word(first_row)) && first_row.starts_with(" Thread_");
}

void read_mac_sample(ReadContext& context) { MacSampleReader(context).read(); }

}  // namespace emberline
