#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include "core/io/binary.h"
#include "core/readers/common/text_table.h"
#include "core/readers/legacy/address_book.h"
#include "core/readers/legacy/legacy.h"

// gperftools' CPU profiler writes machine words, followed by text:
//
//     0, 3, 0, period, 0            the header; the period is in microseconds
//     count, depth, addresses...    one record for each stack, leaf first
//     0, 1, 0                       the end of the records
//     the text of /proc/self/maps
//
// The Java variant has 1 as its third word, and ends in a table of names instead of a memory map.
namespace emberline {
namespace {

using namespace legacy;

constexpr std::size_t kHeaderWords = 5;

/// The word size and byte order of the machine that wrote the file.
struct Layout {
  std::size_t word_size = 0;
  std::endian order = std::endian::little;

  std::uint64_t word(std::string_view bytes, std::size_t index) const {
    const char* const at = &bytes[index * word_size];
    return word_size == 4 ? load_number<std::uint32_t>(at, order)
                          : load_number<std::uint64_t>(at, order);
  }
};

/// The file does not state its layout, so this tries each until the header makes sense.
std::optional<Layout> find_layout(std::string_view head) {
  using enum std::endian;
  for (const Layout layout :
       {Layout{4, little}, Layout{4, big}, Layout{8, little}, Layout{8, big}}) {
    if (head.size() >= kHeaderWords * layout.word_size && layout.word(head, 0) == 0 &&
        layout.word(head, 1) == 3 && layout.word(head, 2) <= 1 && layout.word(head, 3) > 0 &&
        layout.word(head, 4) == 0) {
      return layout;
    }
  }
  return std::nullopt;
}

struct CpuRecord {
  /// The number of samples, and their time in nanoseconds.
  std::array<std::int64_t, 2> values{};
  std::vector<std::uint64_t> leaf_first;
};

/// Reads up to and including the end record. At damage, it warns and returns what it has.
std::vector<CpuRecord> read_records(ReadContext& context, const Layout& layout) {
  Input& in = context.in;
  std::vector<CpuRecord> records;
  Holdings held(context.out);
  for (;;) {
    std::string_view bytes = in.peek(2 * layout.word_size);
    const std::uint64_t depth = bytes.size() < 2 * layout.word_size ? 0 : layout.word(bytes, 1);
    const std::size_t size =
        (2 + std::min<std::uint64_t>(depth, kMaxStackDepth)) * layout.word_size;
    bytes = in.peek(size);
    if (depth > kMaxStackDepth || bytes.size() < size) {
      context.warnings.incomplete("the records are cut short or damaged at byte " +
                                  std::to_string(in.offset()) + "; the rest is left out");
      break;
    }
    const std::uint64_t count = layout.word(bytes, 0);
    CpuRecord record;
    for (std::size_t i = 0; i < depth; ++i) record.leaf_first.push_back(layout.word(bytes, 2 + i));
    in.skip(size);
    if (count == 0 && depth == 1 && record.leaf_first[0] == 0) break;

    if (__builtin_mul_overflow(count, context.out.metadata().period, &record.values[1])) {
      context.warnings.skipped("its count is too large", "byte", in.offset() - size);
      continue;
    }
    record.values[0] = static_cast<std::int64_t>(count);
    held.add(record.leaf_first.capacity() * sizeof(std::uint64_t));
    held.keep(records, std::move(record));
  }
  return records;
}

/// If nearly all records have the same address just above the leaf, that is the profiler's signal
/// handler, and is removed.
void drop_signal_frame(std::vector<CpuRecord>& records) {
  const std::size_t nearly_all = records.size() - records.size() / 32;
  std::unordered_map<std::uint64_t, std::size_t> seen;
  const auto shared = std::ranges::find_if(records, [&](const CpuRecord& record) {
    return record.leaf_first.size() > 1 && ++seen[record.leaf_first[1]] >= nearly_all;
  });
  if (shared == records.end()) return;
  const std::uint64_t handler = shared->leaf_first[1];
  for (CpuRecord& record : records) {
    auto& stack = record.leaf_first;
    if (stack.size() > 1 && stack[1] == handler) stack.erase(stack.begin() + 1);
  }
}

}  // namespace

bool is_gperftools_cpu(std::string_view head) { return find_layout(head).has_value(); }

void read_gperftools_cpu(ReadContext& context) {
  const std::string_view head = context.in.peek(kHeaderWords * 8);
  const std::optional<Layout> layout = find_layout(head);
  Metadata& metadata = context.out.metadata();
  if (!layout || __builtin_mul_overflow(layout->word(head, 3), 1000, &metadata.period)) {
    throw bad_input("the header of this gperftools CPU profile is damaged");
  }
  const bool is_java = layout->word(head, 2) == 1;
  if (!is_java) metadata.writer = "gperftools";
  context.in.skip(kHeaderWords * layout->word_size);
  metadata.period_type = {"cpu", "nanoseconds"};
  imply_drop_frames(metadata, Profiler::cpu);
  context.out.add_metric({"samples", "count"});
  context.out.add_metric(metadata.period_type);

  std::vector<CpuRecord> records = read_records(context, *layout);
  if (!is_java) {
    for (CpuRecord& record : records) move_into_calls(record.leaf_first, 1);
    // There can be two such frames: the handler and the signal trampoline.
    drop_signal_frame(records);
    drop_signal_frame(records);
    for (CpuRecord& record : records) drop_doubled_leaf(record.leaf_first);
  }
  AddressBook book(context.out);
  for (const CpuRecord& record : records) {
    context.out.add_sample(book.stack_of_addresses(record.leaf_first), record.values);
  }

  Lines lines = lines_of(context);
  if (is_java) {
    for (std::string_view line; lines.next(line);) book.add_java_name(line);
    book.finish_java();
  } else {
    book.finish_native(lines);
  }
  if (!lines.terminated()) {
    context.warnings.incomplete(
        "the list that ends the file is cut short, so frames may lack names");
  }
}

}  // namespace emberline
