#include <array>
#include <cmath>
#include <functional>
#include <optional>

#include <fmt/format.h>

#include "core/readers/common/text_table.h"
#include "core/readers/legacy/address_book.h"
#include "core/readers/legacy/go_comments.h"
#include "core/readers/legacy/legacy.h"
#include "core/readers/legacy/scanner.h"

// pprof's text formats have a title, then records of values and addresses (leaf first), and often a
// memory map at the end. This heap profile has one record, with 1 object of 224 bytes in use, and 3
// objects of 672 bytes allocated in all:
//
//     heap profile: 1: 224 [3: 672] @ heap/1048576
//     1: 224 [3: 672] @ 0x4ea410 0x4ea3e1
//     #   0x4ea40f   main.merge+0x10f   /src/sort.go:17
//
// Go adds the comments; see `GoComments`. Java's addresses are only ids, which a table after the
// records names. Values are scaled and rounded as pprof does, so that the two agree.
namespace emberline {
namespace {

using namespace legacy;
using std::string_view;

/// The layout that a title announces. An `attributed` profile has `key = value` lines after its
/// title.
enum class Kind { heap, counts, attributed, threads };

/// A number of objects and their bytes.
struct Objects {
  std::int64_t count = 0;
  std::int64_t bytes = 0;
};

/// Reads `1: 2 [3: 4]`: the count and bytes in use, and then the count and bytes ever allocated.
bool take_heap_columns(Scanner& scan, Objects& in_use, Objects& allocated) {
  const auto take = [&](Objects& objects) {
    return scan.number(objects.count) && scan.take(":") && scan.number(objects.bytes);
  };
  return take(in_use) && scan.take("[") && take(allocated) && scan.take("]");
}

std::optional<Kind> kind_of(string_view header) {
  for (const string_view start : {"--- mutex:", "--- contention", "--- heapz "}) {
    if (header.starts_with(start)) return Kind::attributed;
  }
  if (header.starts_with("--- threadz ") || header.starts_with("--- Thread ")) return Kind::threads;
  Scanner scan(header);
  const string_view name = scan.word();
  std::int64_t number = 0;
  if (!scan.take("profile:")) return std::nullopt;
  if (scan.take("total") && scan.number(number) && scan.rest().empty()) return Kind::counts;
  Objects unused;
  if (name == "heap" && take_heap_columns(scan, unused, unused)) return Kind::heap;
  return std::nullopt;
}

bool is_blank_or_comment(string_view line) { return line.empty() || line[0] == '#'; }

struct Record {
  std::vector<std::int64_t> values;
  std::vector<std::uint64_t> leaf_first;
  /// The mean size of a heap record's objects, or 0.
  std::int64_t object_size = 0;

  /// Appends a value, truncated as in pprof. Like the methods below, it returns false if the value
  /// is out of range.
  bool add(double value) {
    if (!(std::abs(value) < 0x1p63)) return false;
    values.push_back(static_cast<std::int64_t>(value));
    return true;
  }

  bool add_product(std::int64_t a, std::int64_t b) {
    return !__builtin_mul_overflow(a, b, &values.emplace_back());
  }

  /// Appends estimates of the true count and bytes. An allocator that samples once in `rate` bytes
  /// records an object with the probability 1 - exp(-size / rate), so both are divided by that.
  bool add_unsampled(const Objects& seen, std::int64_t rate) {
    if (seen.count == 0 && seen.bytes != 0) return false;
    if (seen.count != 0 && seen.bytes != INT64_MIN) object_size = seen.bytes / seen.count;
    if (rate <= 1 || seen.count == 0)
      return add_product(seen.count, 1) && add_product(seen.bytes, 1);
    const auto count = static_cast<double>(seen.count);
    const auto bytes = static_cast<double>(seen.bytes);
    const double chance = 1 - std::exp(-(bytes / count) / static_cast<double>(rate));
    const double scale = seen.bytes == 0 ? 0 : 1 / chance;
    return add(count * scale) && add(bytes * scale);
  }
};

class TextReader {
 public:
  explicit TextReader(ReadContext& context)
      : out_(context.out),
        metadata_(context.out.metadata()),
        warnings_(context.warnings),
        lines_(lines_of(context)),
        book_(context.out),
        comments_(context.out) {}

  void read() {
    do {
      advance();
    } while (more_ && is_blank_or_comment(line_));
    const std::optional<Kind> kind = kind_of(line_);
    if (!kind) throw bad_input("this is none of pprof's text formats");
    switch (*kind) {
      case Kind::heap:
        read_heap();
        break;
      case Kind::counts:
        read_counts();
        break;
      case Kind::attributed:
        read_attributed();
        break;
      case Kind::threads:
        read_threads();
        break;
    }
    if (is_java_) return book_.finish_java();
    while (more_ && !MemoryMap::starts_at(line_)) advance();
    book_.finish_native(lines_);
  }

 private:
  /// Reads a record's values, up to its `@`.
  using TakeValues = std::function<bool(Scanner&, Record&)>;

  void advance() {
    more_ = lines_.next(line_);
    line_ = more_ ? trim(line_) : string_view{};
  }

  void describe(Profiler profiler, Metric period_type, std::initializer_list<Metric> metrics) {
    imply_drop_frames(metadata_, profiler);
    metadata_.period_type = std::move(period_type);
    for (const Metric& metric : metrics) out_.add_metric(metric);
  }

  /// Reads records and their comments, up to the next section or the end of the file.
  void read_records(const TakeValues& take_values) {
    Record record;
    std::uint64_t damaged = 0;
    while (more_ && !line_.starts_with("---") && !MemoryMap::starts_at(line_)) {
      if (is_blank_or_comment(line_) || (is_java_ && book_.add_java_name(line_))) {
        advance();
        continue;
      }
      Scanner scan(line_);
      record.values.clear();
      record.object_size = 0;
      const bool usable = take_values(scan, record) && scan.stack(record.leaf_first);
      if (!usable) {
        warnings_.skipped("not values and addresses, or out of range", "line", lines_.number());
        ++damaged;
      }
      comments_.clear();
      bool ends_in_blank_line = false;
      for (advance(); more_ && is_blank_or_comment(line_); advance()) {
        comments_.add(line_);
        ends_in_blank_line = ends_in_blank_line || line_.empty();
      }
      if (usable && !more_ && !ends_in_blank_line &&
          comments_.lack_outer_frames(record.leaf_first)) {
        warnings_.skipped_incomplete("its frames are cut short", "line", lines_.number());
      } else if (usable) {
        add_sample(record);
      }
    }
    if (damaged > 0 && out_.samples().size() == 0)
      throw bad_input("none of its records can be read");
  }

  void add_sample(Record& record) {
    if (!is_java_) move_into_calls(record.leaf_first, 0);
    const std::vector<LocationId> named = comments_.locations();
    // Only Go names its frames in comments.
    if (!named.empty()) metadata_.writer = "Go";
    const StackId stack = named.empty() ? book_.stack_of_addresses(record.leaf_first)
                                        : book_.stack_of_locations(named);
    std::vector<Label> labels = comments_.labels();
    if (record.object_size != 0) {
      labels.push_back({.key = out_.symbols().string("bytes"), .number = record.object_size});
    }
    out_.add_sample(stack, record.values, out_.label_set(labels));
  }

  /// Reads a profile with the title `heap profile: 1: 2 [3: 4] @ kind/rate`.
  void read_heap() {
    Scanner header(line_);
    Objects in_use;
    Objects allocated;
    header.word();
    header.take("profile:");
    take_heap_columns(header, in_use, allocated);
    header.take("@");
    const string_view sampling = header.word();
    const string_view kind = sampling.substr(0, sampling.find('/'));
    std::int64_t rate = 0;
    Scanner(sampling.substr(sampling.rfind('/') + 1)).number(rate);
    // If the allocated figures are 0 or repeat those in use, they are left out, as in pprof.
    bool has_allocated = (allocated.count != in_use.count && allocated.count != 0) ||
                         (allocated.bytes != in_use.bytes && allocated.bytes != 0);

    if (kind == "heap") {
      rate /= 2;  // Go writes twice its rate.
    } else if (kind == "heapprofile") {
      rate = 1;
      metadata_.writer = "gperftools";
    } else if (kind.starts_with("growth") || kind.starts_with("fragmentation")) {
      rate = 1;
      has_allocated = false;
    } else if (kind != "heap_v2" && kind != "heapz_v2") {
      throw bad_input("a heap profile of the unknown kind " + quoted_excerpt(kind));
    }
    metadata_.period = rate;
    const std::string prefix = has_allocated ? "inuse_" : "";
    if (has_allocated) {
      out_.add_metric({"alloc_objects", "count"});
      out_.add_metric({"alloc_space", "bytes"});
    }
    describe(Profiler::heap, {"space", "bytes"},
             {{prefix + "objects", "count"}, {prefix + "space", "bytes"}});

    const std::int64_t expected = (has_allocated ? allocated : in_use).count;
    std::int64_t found = 0;
    advance();
    read_records([&](Scanner& scan, Record& record) {
      if (!take_heap_columns(scan, in_use, allocated)) return false;
      found = saturating_add(found, (has_allocated ? allocated : in_use).count);
      return (!has_allocated || record.add_unsampled(allocated, rate)) &&
             record.add_unsampled(in_use, rate);
    });
    check_count(expected, found);
  }

  /// Warns if the records add up to less than the title says. These formats have no end mark, so
  /// this is how a file that was cut between records is noticed.
  void check_count(std::int64_t expected, std::int64_t found) {
    if (found >= expected) return;
    warnings_.incomplete(
        fmt::format("the header counts {} but the records only {}", expected, found));
  }

  /// Reads a profile with a title like `goroutine profile: total 7`, and records like
  /// `3 @ 0x1 0x2`.
  void read_counts() {
    Scanner header(line_);
    const Metric metric{repair_utf8(header.word()), "count"};
    std::int64_t expected = 0;
    header.word();
    header.take("total");
    header.number(expected);
    metadata_.period = 1;
    describe(Profiler::cpu, metric, {metric});

    advance();
    read_records([](Scanner& scan, Record& record) {
      return scan.number(record.values.emplace_back()) && record.values[0] >= 0;
    });
    std::int64_t found = 0;
    for (const std::int64_t count : out_.samples().values[0]) found = checked_add(found, count);
    check_count(expected, found);
  }

  struct Attributes {
    std::int64_t cycles_per_second = 0;
    std::int64_t period = 1;
    std::string resolution;
  };

  Attributes read_attributes() {
    Attributes found;
    for (advance(); more_; advance()) {
      if (is_blank_or_comment(line_)) continue;
      const std::size_t equals = line_.find('=');
      if (equals == string_view::npos) break;
      const string_view key = trim(line_.substr(0, equals));
      Scanner value(line_.substr(equals + 1));
      std::int64_t number = 0;
      const bool is_number = value.number(number) && value.rest().empty();
      if (key == "format" && value.rest() == "java") {
        is_java_ = true;
      } else if (key == "resolution") {
        found.resolution = repair_utf8(value.rest());
        is_java_ = true;
      } else if (key == "cycles/second" && is_number) {
        found.cycles_per_second = number;
      } else if (key == "sampling period" && is_number) {
        found.period = number;
      } else if (key == "ms since reset" && is_number && number >= 0 &&
                 number < INT64_MAX / 1000000) {
        metadata_.duration_nanos = number * 1000000;
      } else if (key != "discarded samples") {
        // An unknown attribute might change what the values mean, so it cannot be ignored.
        throw bad_input(fmt::format("line {}: unknown or damaged attribute {}", lines_.number(),
                                    quoted_excerpt(line_)));
      }
    }
    return found;
  }

  /// Reads a contention profile or a Java heap profile: a title, `key = value` lines, and then
  /// records of the form `amount count @ stack`. The amount, a delay or a size, goes in
  /// `Objects::bytes`.
  void read_attributed() {
    const bool is_heap = line_.starts_with("--- heapz");
    const bool is_go_mutex = line_.starts_with("--- mutex:");
    const Attributes attributes = read_attributes();
    is_java_ = is_java_ || is_heap;
    if (is_java_ && attributes.resolution.empty()) {
      throw bad_input("this Java profile has no `resolution` line to give its unit");
    }
    const auto take = [](Scanner& scan, Objects& found) {
      return scan.number(found.bytes) && scan.number(found.count) && found.bytes >= 0 &&
             found.count >= 0;
    };
    Objects found;
    if (is_heap) {
      constexpr std::int64_t kJavaHeapRate = 512 << 10;
      describe(Profiler::heap, {},
               {{"inuse_objects", "count"}, {"inuse_space", attributes.resolution}});
      return read_records([&](Scanner& scan, Record& record) {
        return take(scan, found) && record.add_unsampled(found, kJavaHeapRate);
      });
    }

    metadata_.period = attributes.period;
    const Metric count{"contentions", "count"};
    describe(Profiler::contention, count,
             {count, {"delay", is_java_ ? attributes.resolution : "nanoseconds"}});
    if (is_go_mutex && attributes.period > 1) {
      warnings_.note(fmt::format(
          "as in pprof, values are multiplied by the sampling period; current Go has done that "
          "already, so they may be {} times too large. Its protobuf form (debug=0) is exact",
          attributes.period));
    }
    const std::int64_t period = std::max<std::int64_t>(attributes.period, 1);
    const bool has_clock = attributes.period > 0 && attributes.cycles_per_second > 0;
    const double gigahertz = static_cast<double>(attributes.cycles_per_second) / 1e9;
    read_records([&](Scanner& scan, Record& record) {
      if (!take(scan, found) || !record.add_product(found.count, period)) return false;
      if (is_java_ || !has_clock) return record.add_product(found.bytes, is_java_ ? period : 1);
      return record.add(static_cast<double>(found.bytes) * static_cast<double>(period) / gigahertz);
    });
  }

  /// Returns every `0x…` address up to the start of the next block.
  std::vector<std::uint64_t> read_thread_stack() {
    std::vector<std::uint64_t> stack;
    const auto in_block = [&] { return !line_.starts_with("---") && !MemoryMap::starts_at(line_); };
    for (advance(); more_ && in_block(); advance()) {
      for (std::size_t at = 0; (at = line_.find("0x", at)) != string_view::npos; at += 2) {
        std::uint64_t address = 0;
        if (Scanner(line_.substr(at)).hex(address)) stack.push_back(address);
        check_depth(stack.size());
      }
    }
    move_into_calls(stack, 1);
    drop_doubled_leaf(stack);
    return stack;
  }

  /// Reads a thread dump, in which each block has a title like
  /// `--- Thread 7f79 (name: main/14748) stack: ---` and becomes one sample.
  void read_threads() {
    const Metric metric{"thread", "count"};
    metadata_.period = 1;
    describe(Profiler::cpu, metric, {metric});
    StackId stack = StackId::empty;
    while (more_ && !MemoryMap::starts_at(line_) && !line_.starts_with("---- no stack trace")) {
      constexpr string_view kName = "(name: ";
      const std::size_t name = line_.find(kName);
      if (!line_.starts_with("--- Thread ") || name == string_view::npos) {
        advance();
        continue;
      }
      const string_view rest = line_.substr(name + kName.size());
      const Label label = out_.text_label("thread", rest.substr(0, rest.rfind(')')));
      // A block without addresses says "same as previous thread".
      const std::vector<std::uint64_t> addresses = read_thread_stack();
      if (!addresses.empty()) stack = book_.stack_of_addresses(addresses);
      if (stack == StackId::empty) continue;
      out_.add_sample(stack, std::array<std::int64_t, 1>{1}, out_.label_set({&label, 1}));
    }
  }

  ProfileBuilder& out_;
  Metadata& metadata_;
  Warnings& warnings_;
  Lines lines_;
  AddressBook book_;
  GoComments comments_;
  /// The current line, trimmed. It is empty at the end of the input, where `more_` is false.
  string_view line_;
  bool more_ = true;
  bool is_java_ = false;
};

}  // namespace

bool is_legacy_text(string_view head) {
  for (const string_view line : split(head, line_end_of(head))) {
    if (!is_blank_or_comment(trim(line))) return kind_of(trim(line)).has_value();
  }
  return false;
}

void read_legacy_text(ReadContext& context) { TextReader(context).read(); }

}  // namespace emberline
