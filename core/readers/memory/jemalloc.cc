#include <array>
#include <cmath>

#include "core/readers/common/affixes.h"
#include "core/readers/common/text_table.h"
#include "core/readers/legacy/address_book.h"
#include "core/readers/legacy/scanner.h"
#include "core/readers/memory/allocators.h"
#include "core/readers/memory/memory.h"
#include "core/readers/memory/title.h"

// jemalloc's heap profile has a title with the mean bytes between samples, then each stack's return
// addresses (leaf first) with its counts, and then the process's memory map:
//
//     heap_v2/524288
//       t*: 12: 136562 [0: 0]
//     @ 0x7f32e0ca2630 0x55ddbd49e177
//       t*: 2: 82705 [5: 204800]      objects and bytes in use, and in brackets all that there were
//       t0: 2: 82705 [5: 204800]      the same for one thread
//     MAPPED_LIBRARIES:
namespace emberline {
namespace {

class JemallocReader {
 public:
  explicit JemallocReader(ReadContext& context)
      : context_(context), out_(context.out), lines_(lines_of(context)) {}

  void read() {
    Metadata& metadata = out_.metadata();
    metadata.writer = "jemalloc";
    metadata.period_type = {"space", "bytes"};
    metadata.default_metric = "inuse_space";
    bool has_map = false;
    for (std::string_view line; !has_map && lines_.next(line);) {
      has_map = legacy::MemoryMap::starts_at(trim(line));
      if (!read_line(legacy::Scanner(line)))
        context_.warnings.skipped("it is neither a stack nor its counts", "line", lines_.number());
    }
    if (!has_map) {
      context_.warnings.incomplete(
          "it ends before its memory map, so stacks may be missing and no frame has a name");
    }
    book_.finish_native(lines_);
    AllocatorFrames(out_).strip_all();
  }

 private:
  /// Returns false if the line is damaged.
  bool read_line(legacy::Scanner scan) {
    if (scan.take("heap_v2/")) return scan.number(out_.metadata().period);
    if (scan.rest().starts_with('@')) {
      has_stack_ = scan.stack(addresses_);
      return has_stack_;
    }
    if (!scan.take("t*:")) return true;
    std::array<std::int64_t, 4> counts{};
    const auto take_pair = [&](std::size_t at) {
      return scan.number(counts[at]) && scan.take(":") && scan.number(counts[at + 1]) &&
             counts[at] >= 0 && counts[at + 1] >= 0;
    };
    const bool is_whole = take_pair(0) && scan.take("[") && take_pair(2) && scan.take("]");
    const bool is_total = !std::exchange(has_stack_, false);
    if (!is_whole) return false;
    if (!std::exchange(has_metrics_, true)) add_metrics(counts[2] > 0);
    if (!is_total) add_sample(counts);
    return true;
  }

  /// The figures in brackets are 0 without the option `prof_accum`.
  void add_metrics(bool has_allocated) {
    if (has_allocated) {
      out_.add_metric({"alloc_objects", "count"});
      out_.add_metric({"alloc_space", "bytes"});
    }
    out_.add_metric({"inuse_objects", "count"});
    out_.add_metric({"inuse_space", "bytes"});
  }

  void add_sample(const std::array<std::int64_t, 4>& counts) {
    std::vector<std::int64_t> values;
    if (out_.metrics().size() == counts.size()) add_estimates(counts[2], counts[3], values);
    add_estimates(counts[0], counts[1], values);
    legacy::move_into_calls(addresses_, 0);
    out_.add_sample(book_.stack_of_addresses(addresses_), values);
  }

  /// An object is sampled with the probability 1 - exp(-size / period). Like jeprof, this divides
  /// both figures by that.
  void add_estimates(std::int64_t objects, std::int64_t bytes, std::vector<std::int64_t>& values) {
    const auto period = static_cast<double>(out_.metadata().period);
    const double size =
        static_cast<double>(bytes) / static_cast<double>(std::max<std::int64_t>(objects, 1));
    const double chance = period > 0 && size > 0 ? -std::expm1(-size / period) : 1;
    for (const std::int64_t sampled : {objects, bytes})
      values.push_back(checked_round(static_cast<double>(sampled) / chance));
  }

  ReadContext& context_;
  ProfileBuilder& out_;
  Lines lines_;
  legacy::AddressBook book_{out_};
  std::vector<std::uint64_t> addresses_;
  /// Whether `addresses_` still waits for its counts.
  bool has_stack_ = false;
  bool has_metrics_ = false;
};

bool is_jemalloc_title(std::string_view line) {
  return take_prefix(line, "heap_v2/") && is_digits(trim(line));
}

}  // namespace

bool is_jemalloc(std::string_view head) { return find_title(head, is_jemalloc_title) != npos; }

void read_jemalloc(ReadContext& context) {
  context.in.skip(find_title(head_of(context.in), is_jemalloc_title));
  JemallocReader(context).read();
}

}  // namespace emberline
