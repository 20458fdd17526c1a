#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "core/readers/common/affixes.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/java_names.h"
#include "core/readers/common/text_table.h"
#include "core/readers/dumps/dumps.h"

// Each thread with frames is one sample in each dump. Anything may stand between the dumps, such as
// a log, or a report of deadlocks that prints some stacks a second time.
//
//     2026-01-01 12:00:01
//     Full thread dump OpenJDK 64-Bit Server VM (17.0.15 mixed mode):
//
//     "teller" #12 daemon prio=5 cpu=908.51ms tid=0x7f84c8 nid=0x5eac waiting for monitor entry
//        java.lang.Thread.State: BLOCKED (on object monitor)
//             at bank.Branch.transfer(Branch.java:24)
//             - waiting to lock <0x0000000687685f58> (a bank.Account)
//             at java.lang.Thread.run(java.base@17.0.15/Thread.java:840)
//
//     JNI global refs: 5, weak refs: 0
namespace emberline {
namespace {

constexpr std::string_view kDumpTitle = "Full thread dump ";

/// Parses `2026-01-01 12:00:01` to nanoseconds. The time zone is not known.
std::optional<std::int64_t> parse_dump_time(std::string_view line) {
  using namespace std::chrono;
  if (line.size() != 19 || line[4] != '-' || line[13] != ':') return std::nullopt;
  const auto part = [&](std::size_t at, std::size_t size = 2) {
    return parse_integer<std::uint16_t>(line.substr(at, size)).value_or(0);
  };
  const year_month_day date{year(part(0, 4)), month(part(5)), day(part(8))};
  if (!date.ok() || part(0, 4) < 1970 || part(0, 4) > 2200) return std::nullopt;
  return nanoseconds(sys_days(date).time_since_epoch() + hours(part(11)) + minutes(part(14)) +
                     seconds(part(17)))
      .count();
}

/// Returns the operating system's id of a thread, in decimal. Before Java 19 it is printed in hex.
std::string native_id_in(std::string_view facts) {
  const std::size_t at = facts.find(" nid=");
  if (at == npos) return {};
  facts.remove_prefix(at + 5);
  const std::string_view id = take_word(facts);
  const std::optional<std::uint64_t> from_hex = parse_address(id);
  return from_hex ? std::to_string(*from_hex) : std::string(id);
}

class ThreadDumpReader {
 public:
  explicit ThreadDumpReader(ReadContext& context) : context_(context), lines_(lines_of(context)) {}

  void read() {
    samples_.count_metric();
    for (std::string_view line; lines_.next(line);) read_line(trim(line));
    abandon_dump();
    if (!deadlocked_.empty())
      context_.warnings.note("the JVM found a deadlock, in the threads " + join(deadlocked_, ", "));
    constexpr std::size_t kFewDumps = 5;
    if (dumps_ >= kFewDumps || out_.samples().size() == 0) return;
    context_.warnings.note(fmt::format(
        "it shows where the threads were at {}, which says little of where time goes; append more "
        "dumps to the file",
        dumps_ == 1 ? "one moment" : fmt::format("{} moments", dumps_)));
  }

 private:
  void read_line(std::string_view line) {
    // A rotated log may begin after the title.
    const bool is_untitled = !is_in_dump_ && line.starts_with('"') && line.find(" tid=0x") != npos;
    if (line.starts_with(kDumpTitle) || is_untitled) {
      abandon_dump();
      is_in_dump_ = true;
      ++dumps_;
      time_ = std::exchange(latest_time_, std::nullopt);
    }
    if (const auto time = parse_dump_time(line)) {
      latest_time_ = time;
    } else if (is_in_dump_) {
      read_line_of_dump(line);
    } else if (take_prefix(line, "which is held by \"") && take_suffix(line, "\"")) {
      constexpr std::size_t kMostNamed = 8;
      const std::string name = quoted_excerpt(line);
      if (deadlocked_.size() < kMostNamed && std::ranges::count(deadlocked_, name) == 0)
        deadlocked_.push_back(name);
    }
  }

  void read_line_of_dump(std::string_view line) {
    if (take_prefix(line, "at ")) {
      frames_.push_back(locations_.get(line, [&] { return location_of(line); }));
      check_depth(frames_.size() + carrier_.size());
    } else if (line.starts_with('"')) {
      end_thread();
      // Quotes within a name are not escaped.
      const std::size_t close = std::max<std::size_t>(line.rfind('"'), 1);
      labels_ =
          samples_.thread_labels(line.substr(1, close - 1), {}, native_id_in(line.substr(close)));
    } else if (take_prefix(line, "java.lang.Thread.State: ")) {
      set_label("state", to_lower(take_word(line)));
    } else if (line.starts_with("- waiting ") || line.starts_with("- parking ")) {
      const std::size_t type = line.find("(a ");
      if (type != npos && take_suffix(line, ")")) set_label("waits_for", line.substr(type + 3));
    } else if (line.starts_with("Mounted virtual thread")) {
      // The frames that follow run on top of those of the carrier thread, which came first.
      carrier_ = std::exchange(frames_, {});
    } else if (line.starts_with("JNI global ref") || line.starts_with("Found one Java-level")) {
      end_thread();
      is_in_dump_ = false;
    }
  }

  /// Only the first text for a key counts.
  void set_label(std::string_view key, std::string_view text) {
    const Label label = out_.text_label(key, text);
    if (!text.empty() && std::ranges::count(labels_, label.key, &Label::key) == 0)
      labels_.push_back(label);
  }

  void end_thread() {
    frames_.insert(frames_.end(), carrier_.begin(), carrier_.end());
    if (!frames_.empty()) {
      samples_.set(0, 1);
      samples_.add(out_.stacks().from_leaf(frames_), out_.label_set(labels_), time_);
    }
    forget_thread();
  }

  void forget_thread() {
    frames_.clear();
    carrier_.clear();
    labels_.clear();
  }

  /// The thread that was being read may lack its outer frames.
  void abandon_dump() {
    if (!std::exchange(is_in_dump_, false)) return;
    forget_thread();
    context_.warnings.skipped_incomplete("a dump is cut short, and its last threads are missing",
                                         "line", lines_.number());
  }

  /// A frame is `shop.Cart.add(Cart.java:41)`. A module, such as `java.base@17/`, may come before
  /// the class or the file. In place of the file may stand `Native Method` or `Unknown Source`.
  LocationId location_of(std::string_view text) {
    const std::size_t open = last_group(text);
    std::string_view place = open == npos ? "" : text.substr(open + 1, text.size() - open - 2);
    const std::int32_t line = take_line(place).value_or(0);
    const std::string_view method = text.substr(0, open);
    const std::size_t dot = method.rfind('.');
    if (dot == npos) return intern_location(out_.symbols(), {std::string(method)});
    std::string_view type = method.substr(0, dot);
    // A lambda's class ends in an address, as in `Cart$$Lambda$1/0x00007f8471000a08`.
    if (type.find("$$Lambda") != npos || type.find("/0x") != npos)
      type = type.substr(0, type.rfind('/'));
    type = base_name(type);
    return intern_location(out_.symbols(), {std::string(type).append(method.substr(dot)),
                                            java_file_path(type, base_name(place)), line});
  }

  ReadContext& context_;
  ProfileBuilder& out_ = context_.out;
  Lines lines_;
  SampleWriter samples_{out_};
  Holdings held_{out_};
  TextTable<LocationId> locations_{held_};
  std::size_t dumps_ = 0;
  bool is_in_dump_ = false;
  std::vector<std::string> deadlocked_;
  /// The time on the latest line that has one, and that of the current dump.
  std::optional<std::int64_t> latest_time_;
  std::optional<std::int64_t> time_;
  // These describe the thread that is being read.
  std::vector<LocationId> frames_;
  std::vector<LocationId> carrier_;
  std::vector<Label> labels_;
};

}  // namespace

bool is_thread_dump(std::string_view head) { return find_line(head, kDumpTitle) != npos; }

void read_thread_dump(ReadContext& context) { ThreadDumpReader(context).read(); }

}  // namespace emberline
