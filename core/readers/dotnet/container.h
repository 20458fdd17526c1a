#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/io/bytes.h"
#include "core/readers/common/samples.h"
#include "core/readers/reader.h"

// A .nettrace is a series of blocks. An event refers by number to its type, to its stack and, from
// version 6, to its thread, which earlier blocks define. A sequence point ends the life of the
// stacks' numbers. Versions 4 and 5 wrap each block in a named object.
namespace emberline::dotnet {

/// The events that are read. All others are skipped.
enum class EventKind : std::uint8_t {
  other,
  sample,
  allocation,
  method,
  il_map,
  module,
  // `dotnet-trace collect-linux` writes these for all code, managed or not.
  native_sample,
  native_process,
  native_mapping,
  native_symbol,
};

struct EventType {
  EventKind kind = EventKind::other;
  /// A later version only adds fields at the end.
  std::uint32_t version = 0;
  /// The rundown lists all methods and modules when a trace ends.
  bool is_rundown = false;
};

struct TraceThread {
  std::uint64_t id = 0;
  std::uint64_t process = 0;
  std::string name;
  /// For the reader's own use. It is 0 at first.
  std::uint32_t mark = 0;
};

/// What the reader has made of a stack. It is kept for as long as the same addresses recur.
struct StackMarks {
  std::uint64_t process = 0;
  /// Both are `StackId::empty` at first.
  std::array<StackId, 2> stacks{};
};

struct Event {
  const EventType& type;
  /// The thread that the event is about, which is not the one that samples it.
  TraceThread& thread;
  /// Pointers, leaf first.
  std::string_view addresses;
  StackMarks& marks;
  /// The time since the trace started.
  std::int64_t nanos;
  ByteReader payload;
};

/// Reads text in UTF-16 that ends in a zero unit.
std::string wide_text(ByteReader& in);

class Container {
 public:
  /// Reads the file's header. Throws if it is of a version that is not known.
  Container(ReadContext& context, Holdings& held);

  /// Calls `visit` for each event of a known kind. Throws `Damaged` where the file is cut short or
  /// damaged. If `visit` throws `Damaged`, that one event is skipped with a warning.
  void read(const std::function<void(Event&)>& visit);

  std::size_t pointer_size() const { return pointer_size_; }
  /// The interval between samples that the runtime aimed for.
  std::int64_t interval_nanos() const { return interval_nanos_; }
  std::int64_t last_nanos() const { return last_nanos_; }
  /// How many events the runtime could not write, because its buffer was full.
  std::uint64_t dropped_events() const { return dropped_; }

 private:
  enum class BlockKind : std::uint8_t {
    end,
    trace,
    events,
    metadata,
    sequence_point,
    stacks,
    threads,
    other
  };
  struct Block {
    BlockKind kind;
    ByteReader content;
  };
  /// A packed record has only the fields that differ from those of the record before it.
  struct Header {
    std::uint64_t type = 0;
    std::uint32_t sequence = 0;
    std::uint64_t writing_thread = 0;
    std::uint64_t thread = 0;
    std::uint64_t stack = 0;
    std::uint64_t ticks = 0;
    std::uint64_t size = 0;
  };

  Block next_block();
  Block next_object();
  void read_trace(ByteReader in);
  template <class Visit>
  void for_each_record(ByteReader in, Visit visit) const;
  void read_packed_header(ByteReader& in, Header& header) const;
  void read_plain_header(ByteReader& in, Header& header) const;
  void read_events(ByteReader in, const std::function<void(Event&)>& visit);
  void read_metadata(ByteReader in);
  void read_stacks(ByteReader in);
  void read_threads(ByteReader in);
  void read_sequence_point(ByteReader in);
  void note_sequence(std::uint64_t thread, std::uint32_t last_before, std::uint32_t last);

  ReadContext& context_;
  Holdings& held_;
  BinaryReader file_;
  bool is_version_6_ = false;
  std::size_t pointer_size_ = 8;
  std::uint64_t start_ticks_ = 0;
  double nanos_per_tick_ = 1;
  std::uint64_t process_ = 0;
  std::int64_t interval_nanos_ = 1'000'000;
  std::int64_t last_nanos_ = 0;
  std::uint64_t dropped_ = 0;
  boost::unordered_flat_map<std::uint64_t, EventType> types_;
  boost::unordered_flat_map<std::uint64_t, TraceThread> threads_;
  /// The runtime writes a stack again after each sequence point, so they are kept by their content.
  using KnownStacks = std::unordered_map<std::string, StackMarks>;
  KnownStacks known_stacks_;
  boost::unordered_flat_map<std::uint64_t, KnownStacks::value_type*> stacks_;
  std::string stack_key_;
  std::size_t stack_bytes_ = 0;
  /// Each thread numbers the events that it writes. This is the latest number of each.
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> sequences_;
};

}  // namespace emberline::dotnet
