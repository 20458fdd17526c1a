#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/model/units.h"
#include "core/readers/common/affixes.h"
#include "core/readers/common/text_table.h"
#include "core/readers/memory/allocators.h"
#include "core/readers/memory/memory.h"
#include "core/readers/memory/title.h"
#include "core/readers/memory/valgrind.h"

// Valgrind's massif writes snapshots of the heap's size. Some also have a tree of where it was
// allocated, which is upside down: a row's children are its callers.
//
//     snapshot=7
//     mem_heap_B=2096000
//     heap_tree=peak
//     n2: 2096000 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
//      n1: 2000000 0x109176: load (atlas.c:7)
//       n0: 2000000 0x10927B: main (atlas.c:27)
//      n0: 96000 in 3 places, all below massif's threshold (1.00%)
namespace emberline {
namespace {

struct MassifRow {
  /// The index of the row above it in the tree, which is the function that it called.
  std::size_t callee = 0;
  LocationId location{};
  /// What is left of its bytes once those of its callers are taken away.
  std::int64_t own_bytes = 0;
  /// How many of the callers that it announces have not been read.
  std::int64_t missing_callers = 0;
};

struct MassifSnapshot {
  std::int64_t bytes = 0;
  bool is_peak = false;
  /// The first row is the top of the tree, and no function.
  std::vector<MassifRow> rows;
};

class MassifReader {
 public:
  explicit MassifReader(ReadContext& context)
      : context_(context), out_(context.out), lines_(lines_of(context)) {}

  void read() {
    out_.metadata().writer = "Valgrind";
    for (std::string_view line; lines_.next(line);) read_line(line);
    const MassifSnapshot last = current_;
    const bool is_last_usable = end_snapshot();
    if (peak_.rows.empty()) {
      throw bad_input(
          "no snapshot in it says where memory was allocated; run massif with `--detailed-freq=1`");
    }
    // massif notes a peak only at a free, and only if it is 1% above the one before.
    if (static_cast<double>(largest_) > 1.02 * static_cast<double>(peak_.bytes)) {
      context_.warnings.note(fmt::format(
          "the heap reached {}, but the largest snapshot with stacks has {}; run massif with "
          "`--detailed-freq=1`",
          format_value(static_cast<double>(largest_), "bytes"),
          format_value(static_cast<double>(peak_.bytes), "bytes")));
    }
    add_samples(peak_, samples_.prefer(samples_.metric("peak_space", "bytes")));
    if (is_last_usable) add_samples(last, samples_.metric("inuse_space", "bytes"));
    AllocatorFrames(out_).strip_all();
  }

 private:
  void read_line(std::string_view line) {
    if (take_prefix(line, "snapshot=")) {
      end_snapshot();
    } else if (take_prefix(line, "mem_heap_B=")) {
      current_.bytes = parse_integer(trim(line)).value_or(0);
      largest_ = std::max(largest_, current_.bytes);
    } else if (take_prefix(line, "heap_tree=")) {
      current_.is_peak = trim(line) == "peak";
    } else if (take_prefix(line, "cmd: ")) {
      if (std::exchange(has_command_, true))
        throw bad_input("it is several files of massif joined together; open them one by one");
      note_valgrind_command(out_, trim(line));
    } else if (trim(line).starts_with('n') && !read_row(line)) {
      context_.warnings.skipped("it is no row of a tree", "line", lines_.number());
    }
  }

  /// A row says how many callers it has, so its indentation is not needed.
  bool read_row(std::string_view line) {
    std::string_view count = take_word(line).substr(1);
    const std::optional<std::int64_t> callers =
        take_suffix(count, ":") ? parse_integer(count) : std::nullopt;
    const std::int64_t bytes = parse_integer(take_word(line)).value_or(-1);
    std::vector<MassifRow>& rows = current_.rows;
    if (callers.value_or(-1) < 0 || bytes < 0 || (!rows.empty() && open_.empty())) return false;
    MassifRow row{.own_bytes = bytes, .missing_callers = *callers};
    if (!rows.empty()) {
      row.callee = open_.back();
      row.location = location_of(trim(line));
      MassifRow& callee = rows[row.callee];
      callee.own_bytes = std::max<std::int64_t>(callee.own_bytes - bytes, 0);
      --callee.missing_callers;
    }
    open_.push_back(rows.size());
    // Valgrind's own limit is 200, and the work for a tree grows with the square of its depth.
    constexpr std::size_t kDeepest = 2000;
    if (open_.size() > kDeepest) throw bad_input("a tree in it is more than 2,000 rows deep");
    held_.keep(rows, row);
    while (!open_.empty() && rows[open_.back()].missing_callers == 0) open_.pop_back();
    return true;
  }

  LocationId location_of(std::string_view text) {
    if (text.starts_with("in ") && text.find("threshold") != npos)
      text = "[below massif's threshold]";
    return locations_.get(text, [&] { return valgrind_location(out_.symbols(), text); });
  }

  /// Returns whether the snapshot has a whole tree.
  bool end_snapshot() {
    const bool is_whole = !current_.rows.empty() && open_.empty();
    if (!open_.empty())
      context_.warnings.skipped_incomplete("its tree is cut short", "line", lines_.number());
    // Of equal ones, that which massif calls the peak is taken.
    const auto rank = [](const MassifSnapshot& one) {
      return std::tuple(!one.rows.empty(), one.bytes, one.is_peak);
    };
    if (is_whole && rank(current_) > rank(peak_)) std::swap(peak_, current_);
    held_.release(current_.rows.size() * sizeof(MassifRow));
    current_ = {};
    open_.clear();
    return is_whole;
  }

  void add_samples(const MassifSnapshot& snapshot, std::size_t metric) {
    for (std::size_t outermost = 0; outermost < snapshot.rows.size(); ++outermost) {
      if (snapshot.rows[outermost].own_bytes == 0) continue;
      StackId stack = StackId::empty;
      for (std::size_t at = outermost; at != 0; at = snapshot.rows[at].callee)
        stack = out_.stacks().push(stack, snapshot.rows[at].location);
      samples_.set(metric, snapshot.rows[outermost].own_bytes);
      samples_.add(stack);
    }
  }

  ReadContext& context_;
  ProfileBuilder& out_;
  Lines lines_;
  Holdings held_{out_};
  SampleWriter samples_{out_};
  TextTable<LocationId> locations_{held_};
  bool has_command_ = false;
  MassifSnapshot current_;
  /// The rows of the current tree that still lack callers, from the top down.
  std::vector<std::size_t> open_;
  /// The largest snapshot that has a tree, and the size of the largest of all.
  MassifSnapshot peak_;
  std::int64_t largest_ = 0;
};

}  // namespace

bool is_massif(std::string_view head) {
  return std::ranges::all_of(
      std::array{"desc:", "time_unit: ", "mem_heap_B="}, [&](const char* key) {
        return find_title(head, [&](std::string_view line) { return line.starts_with(key); }) !=
               npos;
      });
}

void read_massif(ReadContext& context) {
  context.in.skip(find_title(head_of(context.in),
                             [](std::string_view line) { return line.starts_with("desc:"); }));
  MassifReader(context).read();
}

}  // namespace emberline
