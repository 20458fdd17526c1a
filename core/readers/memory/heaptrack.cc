#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"
#include "core/readers/memory/allocators.h"
#include "core/readers/memory/heap_replay.h"
#include "core/readers/memory/memory.h"
#include "core/readers/memory/title.h"

// heaptrack writes one record a line, with hexadecimal numbers. A record refers to earlier ones by
// their number among the records of their letter:
//
//     v 10400 3            heaptrack's version, and the format's
//     s 4 main             a string, with its length; numbered from 1
//     i 55a5 1 2 3 1a      an address, its module, and its function, file and line; from 1
//     t 1 0                a trace: an address on top of a trace; from 1
//     a 1900 1             a kind of allocation: its size and its trace; from 0
//     + 0                  an allocation of that kind
//     - 0                  a free
//     c 2a                 the milliseconds since the start, about every tenth
//     # strings: 24        the end
namespace emberline {
namespace {

constexpr std::uint64_t kLatestHeaptrackFormat = 3;

/// Returns the version of the format, if `line` is the first of a heaptrack file.
std::optional<std::uint64_t> heaptrack_format(std::string_view line) {
  if (take_word(line) != "v" || !parse_integer<std::uint64_t>(take_word(line), 16))
    return std::nullopt;
  return parse_integer<std::uint64_t>(trim(line), 16);
}

class HeaptrackReader {
 public:
  explicit HeaptrackReader(ReadContext& context)
      : context_(context), out_(context.out), lines_(lines_of(context)) {}

  void read() {
    out_.metadata().writer = "heaptrack";
    bool has_ended = false;
    for (std::string_view line; lines_.next(line);) {
      if (line.starts_with('#')) {
        has_ended |= line.starts_with("# strings:");
      } else if (!lines_.terminated()) {
        // A number that was cut short would name another record.
        break;
      } else if (line.size() >= 2 && line[1] == ' ') {
        read_record(line[0], line.substr(2));
      } else if (!trim(line).empty() && line != "A") {
        skipped("it is no record of heaptrack");
      }
    }
    if (!has_ended)
      context_.warnings.incomplete(
          "it stops before the end of the run, so what was in use there counts as leaked");
    replay_.finish();
    if (out_.samples().size() == 0 && has_ended)
      throw bad_input("it has no allocations; heaptrack cannot see into a static program");
    AllocatorFrames(out_).strip_all();
  }

 private:
  void read_record(char letter, std::string_view rest) {
    if (letter == '+' || letter == '-') return read_event(letter == '+', rest);
    if (letter == 's') return read_string(rest);
    if (letter == 'X') return out_.metadata().comments.push_back("Command: " + std::string(rest));
    if (letter == 'v') return read_version(rest);
    if (letter == 'm') {
      throw bad_input(
          "it is heaptrack's raw data, which has no names yet; run the `heaptrack_interpret` "
          "command that `heaptrack --raw` printed, on the machine that recorded it");
    }
    if (std::string_view("itac").find(letter) == npos) return;
    numbers_.clear();
    for (std::string_view word; !(word = take_word(rest)).empty();)
      numbers_.push_back(parse_integer<std::uint64_t>(word, 16).value_or(UINT64_MAX));
    // Later records count on this one, so a damaged one still takes its place.
    is_damaged_ = numbers_.size() < (letter == 'c' ? 1 : 2);
    numbers_.resize(std::max<std::size_t>(numbers_.size(), 2));
    if (letter == 'i') read_address();
    if (letter == 't') read_trace();
    if (letter == 'a') replay_.add_kind(amount(numbers_[0], 1), entry(traces_, numbers_[1]));
    if (letter == 'c') {
      out_.metadata().duration_nanos = amount(numbers_[0], 1'000'000);
      replay_.tick(out_.metadata().duration_nanos);
    }
    if (is_damaged_) skipped("a number in it is damaged, so some stacks or sizes are wrong");
  }

  void read_event(bool allocates, std::string_view text) {
    const auto kind = parse_integer<std::uint32_t>(trim(text), 16);
    if (!kind || *kind >= replay_.kind_count()) {
      skipped("its kind of allocation is missing");
    } else if (allocates) {
      replay_.allocate(*kind);
    } else if (!replay_.free(*kind)) {
      skipped("it frees what was not allocated");
    }
  }

  void read_version(std::string_view text) {
    if (format_ != 0)
      throw bad_input("it is several files of heaptrack joined together; open them one by one");
    format_ = heaptrack_format("v " + std::string(text)).value_or(0);
    if (format_ <= kLatestHeaptrackFormat) return;
    context_.warnings.note(
        fmt::format("it has version {} of heaptrack's format, and the latest that Emberline knows "
                    "is {}, so it may be misread; compare it with heaptrack_print",
                    format_, kLatestHeaptrackFormat));
  }

  void read_string(std::string_view text) {
    if (format_ >= 3) text.remove_prefix(std::min(text.find(' '), text.size() - 1) + 1);
    held_.keep(strings_, std::string(held_.text(text)));
    // The first string is the program's path, and a profile's first mapping is its program.
    if (strings_.size() == 2) out_.symbols().module(text);
  }

  /// After the address and the module come a function, its file and its line, and then the same for
  /// each function that it is inlined in.
  void read_address() {
    SymbolBuilder& symbols = out_.symbols();
    numbers_.resize(numbers_.size() + (3 - (numbers_.size() - 2) % 3) % 3);
    check_depth(numbers_.size() / 3);
    std::vector<Frame> frames;
    for (std::size_t at = numbers_.size(); at > 2; at -= 3) {
      frames.push_back(intern_demangled_frame(
          symbols, {entry(strings_, numbers_[at - 3]), entry(strings_, numbers_[at - 2]),
                    line_number(static_cast<std::int64_t>(numbers_[at - 1]))}));
    }
    // The address is left out, because nothing says where in memory its module was.
    held_.keep(addresses_, symbols.location(frames, symbols.module(entry(strings_, numbers_[1]))));
  }

  void read_trace() {
    const LocationId location = entry(addresses_, numbers_[0]);
    const StackId caller = entry(traces_, numbers_[1]);
    held_.keep(traces_,
               location == LocationId::none ? caller : out_.stacks().push(caller, location));
  }

  /// Looks a number up in a table, whose entry 0 stands for none.
  template <class Table>
  const Table::value_type& entry(const Table& table, std::uint64_t number) {
    is_damaged_ |= number >= table.size();
    return table[number < table.size() ? number : 0];
  }

  std::int64_t amount(std::uint64_t number, std::int64_t unit) {
    const bool fits = number < static_cast<std::uint64_t>(INT64_MAX / 4 / unit);
    is_damaged_ |= !fits;
    return fits ? static_cast<std::int64_t>(number) * unit : 0;
  }

  void skipped(std::string_view why) { context_.warnings.skipped(why, "line", lines_.number()); }

  ReadContext& context_;
  ProfileBuilder& out_;
  Lines lines_;
  Holdings held_{out_};
  SampleWriter samples_{out_};
  LifetimeWriter lifetimes_{out_, samples_};
  HeapReplay replay_{lifetimes_, held_};
  std::uint64_t format_ = 0;
  std::deque<std::string> strings_{""};
  std::vector<LocationId> addresses_{LocationId::none};
  std::vector<StackId> traces_{StackId::empty};
  // These describe the record that is being read.
  std::vector<std::uint64_t> numbers_;
  bool is_damaged_ = false;
};

bool is_heaptrack_title(std::string_view line) { return heaptrack_format(line).value_or(0) > 0; }

}  // namespace

bool is_heaptrack(std::string_view head) {
  const std::size_t title = find_title(head, is_heaptrack_title);
  // A short line of folded stacks could pass for the title, but not for what follows it.
  return title != npos && find_title(head.substr(title), [](std::string_view line) {
                            return line.starts_with("X ") || line.starts_with("I ") ||
                                   line.starts_with("s ");
                          }) != npos;
}

void read_heaptrack(ReadContext& context) {
  context.in.skip(find_title(head_of(context.in), is_heaptrack_title));
  HeaptrackReader(context).read();
}

}  // namespace emberline
