#include "core/readers/dotnet/container.h"

#include <algorithm>
#include <chrono>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

namespace emberline::dotnet {
namespace {

constexpr std::string_view kRuntime = "Microsoft-Windows-DotNETRuntime";
constexpr std::string_view kRundown = "Microsoft-Windows-DotNETRuntimeRundown";

/// The memory that a stack's number takes.
constexpr std::size_t kBytesOfNumber = 32;

/// The runtime's own events have no names, and their ids clash between providers.
struct KnownEvent {
  EventKind kind;
  std::string_view provider;
  std::uint64_t id = 0;
  /// If it is not empty, it takes the place of `id`.
  std::string_view name;
};

constexpr std::array kKnownEvents{
    KnownEvent{EventKind::sample, "Microsoft-DotNETCore-SampleProfiler", 0},
    KnownEvent{EventKind::allocation, kRuntime, 10},
    KnownEvent{EventKind::method, kRuntime, 143},
    KnownEvent{EventKind::il_map, kRuntime, 190},
    KnownEvent{EventKind::module, kRuntime, 152},
    KnownEvent{EventKind::method, kRundown, 144},
    KnownEvent{EventKind::il_map, kRundown, 150},
    KnownEvent{EventKind::module, kRundown, 154},
    KnownEvent{EventKind::native_sample, "Universal.Events", 0, "cpu"},
    KnownEvent{EventKind::native_process, "Universal.System", 0, "ExistingProcess"},
    KnownEvent{EventKind::native_process, "Universal.System", 0, "ProcessCreate"},
    KnownEvent{EventKind::native_mapping, "Universal.System", 0, "ProcessMapping"},
    KnownEvent{EventKind::native_symbol, "Universal.System", 0, "ProcessSymbol"},
};

EventType type_of(std::string_view provider, std::uint64_t id, std::string_view name) {
  const auto* const known = std::ranges::find_if(kKnownEvents, [&](const KnownEvent& event) {
    return event.provider == provider && (event.name.empty() ? event.id == id : event.name == name);
  });
  return {known == kKnownEvents.end() ? EventKind::other : known->kind, 0, provider == kRundown};
}

std::string_view counted_text(ByteReader& in) { return in.bytes(in.varint()); }

/// Returns the event's version from the list of optional facts about its type.
std::uint32_t version_among(ByteReader facts) {
  enum : std::uint8_t {
    opcode = 1,
    keywords = 3,
    message,
    description,
    pair,
    guid,
    level,
    version
  };
  while (!facts.at_end()) {
    const auto fact = facts.number<std::uint8_t>();
    if (fact == version) return facts.number<std::uint8_t>();
    if (fact == pair) counted_text(facts);
    if (fact == message || fact == description || fact == pair) {
      counted_text(facts);
    } else if (fact == opcode || fact == level || fact == keywords || fact == guid) {
      facts.bytes(fact == keywords ? 8 : fact == guid ? 16 : 1);
    } else {
      break;
    }
  }
  return 0;
}

/// Reads a SYSTEMTIME in UTC. Returns nanoseconds since 1970, or 0 if it is no plausible date.
std::int64_t read_date(ByteReader& in) {
  using namespace std::chrono;
  std::array<std::uint16_t, 8> parts{};
  for (std::uint16_t& part : parts) part = in.number<std::uint16_t>();
  const year_month_day date{year(parts[0]), month(parts[1]), day(parts[3])};
  if (!date.ok() || parts[0] < 1970 || parts[0] > 2200) return 0;
  return nanoseconds(sys_days(date).time_since_epoch() + hours(parts[4]) + minutes(parts[5]) +
                     seconds(parts[6]) + milliseconds(parts[7]))
      .count();
}

}  // namespace

std::string wide_text(ByteReader& in) {
  std::u16string units;
  while (const auto unit = in.number<char16_t>()) units += unit;
  return boost::locale::conv::utf_to_utf<char>(units);
}

Container::Container(ReadContext& context, Holdings& held)
    : context_(context), held_(held), file_(context.in) {
  file_.bytes(8);
  const auto name_size = file_.number<std::uint32_t>();
  is_version_6_ = name_size == 0;
  if (is_version_6_) {
    if (const auto major = file_.number<std::uint32_t>(); major != 6) {
      throw bad_input(fmt::format(
          "it has version {} of the .nettrace format, and only 4 to 6 can be read", major));
    }
    file_.bytes(4);
  } else if (file_.bytes(name_size) != "!FastSerialization.1") {
    throw file_.damaged("its header is damaged");
  }
  const Block first = next_block();
  if (first.kind != BlockKind::trace) throw file_.damaged("its header is damaged");
  read_trace(first.content);
}

void Container::read(const std::function<void(Event&)>& visit) {
  for (Block block = next_block(); block.kind != BlockKind::end; block = next_block()) {
    if (block.kind == BlockKind::events) read_events(block.content, visit);
    if (block.kind == BlockKind::metadata) read_metadata(block.content);
    if (block.kind == BlockKind::sequence_point) read_sequence_point(block.content);
    if (block.kind == BlockKind::stacks) read_stacks(block.content);
    if (block.kind == BlockKind::threads) read_threads(block.content);
  }
}

Container::Block Container::next_block() {
  if (!is_version_6_) return next_object();
  const auto header = file_.number<std::uint32_t>();
  const std::uint64_t offset = context_.in.offset();
  return {std::min(static_cast<BlockKind>(header >> 24), BlockKind::other),
          ByteReader(file_.bytes(header & 0xffffff), offset)};
}

/// An object is `05 05 01`, its version, the oldest version that can read it, its name, `06`, its
/// content, and `06`.
Container::Block Container::next_object() {
  // These are in the order of `BlockKind`.
  constexpr std::array<std::string_view, 6> kNames{
      "", "Trace", "EventBlock", "MetadataBlock", "SPBlock", "StackBlock"};
  constexpr std::size_t kTraceSize = 48;
  const auto tag = file_.number<std::uint8_t>();
  if (tag == 1) return {BlockKind::end, ByteReader()};
  if (tag != 5 || file_.bytes(2) != "\5\1") throw file_.damaged("a block is damaged");
  file_.bytes(8);
  const auto* const name = std::ranges::find(kNames, file_.bytes(file_.number<std::uint32_t>()));
  const BlockKind kind =
      name == kNames.end() ? BlockKind::other : static_cast<BlockKind>(name - kNames.begin());
  file_.bytes(1);
  std::size_t size = kTraceSize;
  if (kind != BlockKind::trace) {
    size = file_.number<std::uint32_t>();
    file_.bytes(-context_.in.offset() % 4);
  }
  const std::uint64_t offset = context_.in.offset();
  const std::string_view bytes = file_.bytes(size + 1);
  if (bytes.back() != 6) throw file_.damaged("a block is damaged");
  return {kind, ByteReader(bytes.substr(0, size), offset)};
}

void Container::read_trace(ByteReader in) {
  context_.out.metadata().time_nanos = read_date(in);
  start_ticks_ = in.number<std::uint64_t>();
  const auto ticks_per_second = in.number<std::int64_t>();
  pointer_size_ = in.number<std::uint32_t>();
  if (ticks_per_second <= 0 || (pointer_size_ != 4 && pointer_size_ != 8)) in.refuse();
  nanos_per_tick_ = 1e9 / static_cast<double>(ticks_per_second);
  std::int64_t interval = 0;
  if (is_version_6_) {
    for (auto left = in.number<std::uint32_t>(); left > 0; --left) {
      const std::string_view key = counted_text(in);
      const auto value = parse_integer<std::uint32_t>(counted_text(in)).value_or(0);
      if (key == "ProcessId") process_ = value;
      if (key == "ExpectedCPUSamplingRate") interval = value;
    }
  } else {
    process_ = in.number<std::uint32_t>();
    in.bytes(4);  // The number of processors.
    interval = in.number<std::int32_t>();
  }
  if (interval > 0) interval_nanos_ = interval;
}

template <class Visit>
void Container::for_each_record(ByteReader in, Visit visit) const {
  const auto header_size = in.number<std::uint16_t>();
  const bool is_packed = (in.number<std::uint16_t>() & 1) != 0;
  in.bytes(header_size - std::uint64_t{4});
  for (Header header; !in.at_end();) {
    if (is_packed) {
      read_packed_header(in, header);
    } else {
      read_plain_header(in, header);
    }
    visit(header, in.part(header.size));
    if (!is_packed && !is_version_6_)
      in.bytes(std::min<std::uint64_t>(-in.offset() % 4, in.rest().size()));
  }
}

inline void Container::read_packed_header(ByteReader& in, Header& header) const {
  const auto flags = in.number<std::uint8_t>();
  if ((flags & 1) != 0) header.type = in.varint();
  ++header.sequence;
  if ((flags & 2) != 0) {
    header.sequence += static_cast<std::uint32_t>(in.varint());
    header.writing_thread = in.varint();
    in.varint();  // The processor.
  }
  if ((flags & 4) != 0) header.thread = in.varint();
  if ((flags & 8) != 0) header.stack = in.varint();
  header.ticks += in.varint();
  // Version 6 has a list of labels in place of two ids of activities.
  if (is_version_6_ && (flags & 16) != 0) in.varint();
  if (!is_version_6_) in.bytes((flags & 16) + (flags & 32) / 2);
  if ((flags & 128) != 0) header.size = in.varint();
}

void Container::read_plain_header(ByteReader& in, Header& header) const {
  in.bytes(4);  // The record's size.
  header.type = in.number<std::uint32_t>() & INT32_MAX;
  header.sequence = in.number<std::uint32_t>();
  header.thread = in.number<std::uint64_t>();
  header.writing_thread = in.number<std::uint64_t>();
  in.bytes(4);  // The processor.
  header.stack = in.number<std::uint32_t>();
  header.ticks = in.number<std::uint64_t>();
  in.bytes(is_version_6_ ? 4 : 32);
  header.size = in.number<std::uint32_t>();
}

void Container::read_events(ByteReader in, const std::function<void(Event&)>& visit) {
  KnownStacks::value_type no_stack;
  for_each_record(in, [&](const Header& header, ByteReader payload) {
    note_sequence(header.writing_thread, header.sequence - 1, header.sequence);
    const auto type = types_.find(header.type);
    if (type == types_.end())
      return context_.warnings.skipped("its type is missing", "byte", payload.offset());
    if (type->second.kind == EventKind::other) return;
    const auto stack = stacks_.find(header.stack);
    if (stack == stacks_.end() && header.stack != 0)
      return context_.warnings.skipped("its stack is missing", "byte", payload.offset());
    auto thread = threads_.find(header.thread);
    if (thread == threads_.end()) {
      held_.add(2 * sizeof(TraceThread));
      thread = threads_.emplace(header.thread, TraceThread{header.thread, process_}).first;
    }
    const auto ticks = static_cast<double>(static_cast<std::int64_t>(header.ticks - start_ticks_));
    const auto nanos = static_cast<std::int64_t>(std::clamp(ticks * nanos_per_tick_, -1e18, 1e18));
    if (!type->second.is_rundown) last_nanos_ = std::max(last_nanos_, nanos);
    auto& [addresses, marks] = stack == stacks_.end() ? no_stack : *stack->second;
    Event event{type->second, thread->second, addresses, marks, nanos, payload};
    try {
      visit(event);
    } catch (const Damaged&) {
      context_.warnings.skipped("its fields are damaged", "byte", payload.offset());
    }
  });
}

void Container::read_metadata(ByteReader in) {
  const auto define = [&](std::uint64_t number, const EventType& type) {
    held_.add(32);
    types_[number] = type;
  };
  if (!is_version_6_) {
    return for_each_record(in, [&](const Header&, ByteReader row) {
      const auto number = row.number<std::uint32_t>();
      const std::string provider = wide_text(row);
      const auto id = row.number<std::uint32_t>();
      EventType type = type_of(provider, id, wide_text(row));
      row.bytes(8);  // The keywords.
      type.version = row.number<std::uint32_t>();
      define(number, type);
    });
  }
  in.bytes(in.number<std::uint16_t>());
  while (!in.at_end()) {
    ByteReader row = in.part(in.number<std::uint16_t>());
    const std::uint64_t number = row.varint();
    const std::string_view provider = counted_text(row);
    const std::uint64_t id = row.varint();
    EventType type = type_of(provider, id, counted_text(row));
    for (auto fields = row.number<std::uint16_t>(); fields > 0; --fields)
      row.bytes(row.number<std::uint16_t>());
    if (!row.at_end()) type.version = version_among(row.part(row.number<std::uint16_t>()));
    define(number, type);
  }
}

void Container::read_stacks(ByteReader in) {
  std::uint64_t number = in.number<std::uint32_t>();
  for (auto left = in.number<std::uint32_t>(); left > 0; --left) {
    const std::string_view addresses = in.bytes(in.number<std::uint32_t>());
    if (addresses.size() % pointer_size_ != 0) in.refuse();
    check_depth(addresses.size() / pointer_size_);
    const auto [known, is_new] = known_stacks_.try_emplace(stack_key_.assign(addresses));
    const std::size_t bytes = is_new ? addresses.size() + 128 : 0;
    held_.add(bytes + kBytesOfNumber);
    stack_bytes_ += bytes;
    if (!stacks_.insert_or_assign(number++, &*known).second) held_.release(kBytesOfNumber);
  }
}

void Container::read_threads(ByteReader in) {
  enum : std::uint8_t { name = 1, process, id, pair };
  while (!in.at_end()) {
    ByteReader row = in.part(in.number<std::uint16_t>());
    held_.add(row.rest().size() + 2 * sizeof(TraceThread));
    const std::uint64_t number = row.varint();
    TraceThread& thread = threads_[number] = {number, process_};
    for (std::uint8_t fact = name; !row.at_end() && fact >= name && fact <= pair;) {
      fact = row.number<std::uint8_t>();
      if (fact == name) thread.name = counted_text(row);
      if (fact == process) thread.process = row.varint();
      if (fact == id) thread.id = row.varint();
      for (int text = 0; fact == pair && text < 2; ++text) counted_text(row);
    }
  }
}

void Container::read_sequence_point(ByteReader in) {
  constexpr std::size_t kMostKept = std::size_t{32} << 20;
  held_.release(stacks_.size() * kBytesOfNumber);
  // A new table, since clearing one takes time in proportion to the most that it has held.
  stacks_ = decltype(stacks_)(stacks_.size());
  if (stack_bytes_ > kMostKept) {
    known_stacks_.clear();
    held_.release(std::exchange(stack_bytes_, 0));
  }
  in.bytes(8);  // The time.
  const bool renumbers_threads = is_version_6_ && (in.number<std::uint32_t>() & 1) != 0;
  for (auto left = in.number<std::uint32_t>(); left > 0; --left) {
    const std::uint64_t thread = is_version_6_ ? in.varint() : in.number<std::uint64_t>();
    const auto last =
        is_version_6_ ? static_cast<std::uint32_t>(in.varint()) : in.number<std::uint32_t>();
    // This is only a lower bound.
    if (const auto seen = sequences_.find(thread); seen != sequences_.end() && seen->second < last)
      note_sequence(thread, last, last);
  }
  if (renumbers_threads) sequences_ = decltype(sequences_)();
}

/// Counts the events up to number `last_before` that the file lacks. A new thread that has the id
/// of an old one starts again at 1, and so loses none.
void Container::note_sequence(std::uint64_t thread, std::uint32_t last_before, std::uint32_t last) {
  const auto [seen, is_new] = sequences_.try_emplace(thread, last_before);
  if (is_new) held_.add(32);
  if (last_before > seen->second) dropped_ += last_before - seen->second;
  seen->second = last;
}

}  // namespace emberline::dotnet
