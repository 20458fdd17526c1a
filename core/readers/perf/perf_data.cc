#include "core/readers/perf/perf_data.h"

#include <array>
#include <map>

#include "core/base/text.h"
#include "core/native/binaries.h"
#include "core/platform/system.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"
#include "core/readers/perf/events.h"
#include "core/readers/perf/syntax.h"
#include "core/readers/perf/waits.h"
#include "core/tools/tool.h"

// perf.data is never parsed here. This reads the text that `perf script` prints for it (see
// perf.cc), which needs less guessing because the options are ours. `--show-mmap-events` adds a
// line for each region that a process maps, from which addresses are converted to offsets in
// binaries.
namespace emberline {
namespace {

/// The kernel occupies the upper half of the address space.
constexpr std::uint64_t kKernelStart = std::uint64_t{1} << 63;
/// In a call graph, perf usually prints offsets in the binary. No binary has code this far in, so a
/// larger number must be a virtual address.
constexpr std::uint64_t kLargestOffset = std::uint64_t{1} << 32;

using BuildIds = std::map<std::string, std::string, std::less<>>;

/// Returns the build id of each binary, by its recorded path.
BuildIds read_build_ids(const Tool& perf, const std::string& input, const std::stop_token& stop) {
  Input in(
      std::make_unique<ToolRun>(perf, std::vector<std::string>{"buildid-list", input}, "", stop),
      stop);
  Lines lines(in);
  BuildIds by_path;
  for (std::string_view line; lines.next(line);) {
    const std::string_view id = take_word(line);
    by_path.emplace(trim(line), id);
  }
  return by_path;
}

/// Removes the text up to and including `end`, and parses what precedes `end` as hexadecimal.
std::uint64_t take_hex(std::string_view& text, std::string_view end) {
  const std::size_t size = std::min(text.find(end), text.size());
  std::string_view digits = text.substr(0, size);
  text.remove_prefix(std::min(size + end.size(), text.size()));
  if (digits.starts_with("0x")) digits.remove_prefix(2);
  return parse_integer<std::uint64_t>(digits, 16).value_or(0);
}

class PerfDataReader {
 public:
  PerfDataReader(ProfileBuilder& out, BuildIds build_ids)
      : out_(out), build_ids_(std::move(build_ids)), samples_(out), held_(out) {}

  void read(Input& in, Warnings& warnings) {
    Lines lines(in);
    for (std::string_view line; lines.next(line);) {
      if (line.starts_with('\t')) {
        add_frame(line);
      } else if (const std::size_t mark = line.find("PERF_RECORD_MMAP"); mark != npos) {
        add_region(line.substr(mark));
      } else if (line.find(": PERF_RECORD_SWITCH") != npos) {
        end_sample();
        waits_.read(perf::parse_header(line).value_or(perf::Header{}));
      } else if (const std::size_t task = line.find(": PERF_RECORD_"); task != npos) {
        note_task_event(line.substr(0, task), line.substr(task));
      } else if (const std::optional<perf::Header> header = perf::parse_header(line)) {
        end_sample();
        if (header->is_certain()) start_sample(*header);
        if (!in_sample_)
          warnings.skipped("perf printed no sample's header", "line", lines.number());
      }
    }
    end_sample();
    events_.report(warnings);
    waits_.finish(warnings);
    namesakes_.tell_apart(out_.symbols());
  }

 private:
  struct Region {
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
  };
  /// The cached result for one frame line, whose address is adjusted only when it is a caller.
  struct KnownFrame {
    bool in_kernel = false;
    LocationId as_leaf{};
    LocationId as_caller{};
  };

  MappingId mapping_of(std::string_view object) {
    SymbolBuilder& symbols = out_.symbols();
    if (!native::is_on_disk(object)) return symbols.module(object);
    return mappings_.get(object, [&] {
      const auto id = build_ids_.find(object);
      return symbols.mapping({.file = symbols.string(object),
                              .build_id = symbols.string(id == build_ids_.end() ? "" : id->second),
                              .limit = native::kFileOffsets});
    });
  }

  /// Records an executable region of a file, from a line of this form: `PERF_RECORD_MMAP2 PID/TID:
  /// [START(SIZE) @ OFFSET DEVICE INODE GENERATION]: r-xp PATH`
  void add_region(std::string_view text) {
    take_word(text);
    const std::string_view ids = take_word(text);
    const std::size_t close = text.find("]: ");
    if (!text.starts_with(" [") || close == npos) return;
    std::string_view path = text.substr(close + 3);
    const bool is_code = take_word(path).find('x') != npos;
    if (!is_code || !native::is_on_disk(trim(path)) || ids.starts_with('-')) return;
    const std::string range = std::string(text.substr(2, close - 2)) + " ";
    text = range;
    const std::uint64_t start = take_hex(text, "(");
    const Region region{take_hex(text, ") @ "), take_hex(text, " ")};
    // A process maps its program first, so that becomes the profile's first mapping.
    const MappingId mapping = mapping_of(trim(path));
    regions_[{mapping, std::string(ids.substr(0, ids.find('/'))), start}] = region;
    regions_[{mapping, "", start}] = region;
    held_.add(256);
  }

  /// The recording lasts from the start of its first program to the end of its last thread. `head`
  /// ends with the event's time in seconds.
  void note_task_event(std::string_view head, std::string_view event) {
    const std::optional<Decimal> seconds = Decimal::parse(head.substr(head.rfind(' ') + 1));
    const std::optional<std::int64_t> time = seconds ? seconds->scaled(9) : std::nullopt;
    if (!first_start_ && event.starts_with(": PERF_RECORD_COMM exec")) first_start_ = time;
    if (first_start_ && time && event.starts_with(": PERF_RECORD_EXIT"))
      out_.metadata().duration_nanos = elapsed(*first_start_, std::max(*time, time_.value_or(0)));
  }

  /// Converts a virtual address to an offset in its binary, or returns it unchanged if no region
  /// has it. A forked process has no mmap events of its own, so the regions of other processes are
  /// tried next.
  std::uint64_t offset_of(MappingId mapping, std::uint64_t address) const {
    for (const std::string& process : {process_, std::string()}) {
      const auto after = regions_.upper_bound({mapping, process, address});
      if (after == regions_.begin()) continue;
      const auto& [key, region] = *std::prev(after);
      const auto& [file, owner, start] = key;
      if (file == mapping && owner == process && address - start < region.size) {
        return address - start + region.offset;
      }
    }
    return address;
  }

  LocationId location_of(const perf::FrameLine& frame, bool is_absolute, bool is_caller) {
    const MappingId mapping = mapping_of(frame.object);
    std::uint64_t address = frame.address;
    if (is_absolute || address >= kLargestOffset) address = offset_of(mapping, address);
    // A return address is just after its call, so step back into the call. With DWARF unwinding
    // perf has already stepped back one byte, but the shortest call has two.
    if (is_caller && address > 0) --address;
    held_.add(sizeof(Location));
    if (frame.symbol.empty()) return out_.symbols().location({}, mapping, address);
    const std::string_view name = frame.symbol.substr(0, frame.symbol.find("@@"));
    std::vector<Frame> frames;
    for (FrameText& text : perf::frames_of_symbol(name, frame.object))
      frames.push_back(namesakes_.intern(out_.symbols(), std::move(text)));
    return out_.symbols().location(frames, mapping, address);
  }

  void add_frame(std::string_view line) {
    if (!in_sample_) return;
    if (std::exchange(has_header_frame_, false)) stack_.clear();
    KnownFrame& known = frames_.get(line, [&] {
      return KnownFrame{perf::parse_frame(line).value_or(perf::FrameLine{}).address >=
                        kKernelStart};
    });
    // The first user frame after the kernel's frames was interrupted there, and made no call.
    const bool is_caller = !stack_.empty() && known.in_kernel == in_kernel_;
    in_kernel_ = known.in_kernel;
    LocationId& location = is_caller ? known.as_caller : known.as_leaf;
    if (location == LocationId::none) {
      const std::optional<perf::FrameLine> frame = perf::parse_frame(line);
      if (!frame) return;
      location = location_of(*frame, false, is_caller);
    }
    stack_.push_back(location);
    check_depth(stack_.size());
  }

  void start_sample(const perf::Header& header) {
    if (header.period.value_or(0) < 0) refuse_overflow();
    in_sample_ = true;
    process_ = header.process;
    waits_.read(header);
    if (header.time_nanos != perf::kSummedTime) time_ = header.time_nanos;
    labels_ = threads_.get(std::string(header.command).append("/").append(header.thread), [&] {
      return samples_.thread(header.command, header.process, header.thread);
    });
    event_ = header.event;
    period_ = header.period;
    const std::optional<perf::FrameLine> own = perf::parse_frame(perf::frame_in(header.rest));
    has_header_frame_ = own.has_value();
    if (own) stack_.push_back(location_of(*own, true, false));
  }

  void end_sample() {
    if (std::exchange(in_sample_, false)) {
      events_.set_values(event_, period_, !stack_.empty());
      waits_.add_sample(out_.stacks().from_leaf(stack_), labels_);
    }
    stack_.clear();
  }

  ProfileBuilder& out_;
  BuildIds build_ids_;
  SampleWriter samples_;
  Holdings held_;
  TextTable<MappingId> mappings_{held_};
  TextTable<KnownFrame> frames_{held_};
  TextTable<LabelSetId> threads_{held_};
  /// Keyed by binary, process id and start address. Each region is also under an empty process id.
  std::map<std::tuple<MappingId, std::string, std::uint64_t>, Region> regions_;
  perf::Events events_{samples_, held_};
  perf::Waits waits_{out_, samples_, held_};
  Namesakes namesakes_;
  std::optional<std::int64_t> first_start_;

  // These describe the sample that is being read.
  bool in_sample_ = false;
  bool has_header_frame_ = false;
  bool in_kernel_ = false;
  std::string process_;
  std::string event_;
  std::optional<std::int64_t> period_;
  std::optional<std::int64_t> time_;
  LabelSetId labels_{};
  std::vector<LocationId> stack_;
};

}  // namespace

bool is_perf_data(const std::filesystem::path& path) {
  std::array<char, 8> magic{};
  return is_file(path) && open_file(path)->read(magic) == magic.size() &&
         std::string_view(magic.data(), magic.size()) == "PERFILE2";
}

Profile read_perf_data(const std::filesystem::path& path, const ToolOptions& options,
                       const Limits& limits, Warnings& warnings, const std::stop_token& stop) {
  const std::optional<Tool> perf = find_tool({"perf"}, options);
  if (!perf) {
    throw bad_input("perf's data needs perf to be read, but " +
                    (platform::kSystem == platform::System::linux_
                         ? why_no_tool("linux-perf or linux-tools", options)
                         : "perf runs only on Linux") +
                    ". The text of `perf script -F +srcline --full-source-path` opens anywhere");
  }
  const std::string input = "--input=" + std::filesystem::absolute(path).string();
  ProfileBuilder out(limits);
  out.metadata().format = "perf.data";
  out.metadata().writer = "perf";
  PerfDataReader reader(out, read_build_ids(*perf, input, stop));
  // Unless asked, perf prints no period and no frames for a tracepoint. A plain list of fields
  // would fail on a recording that lacks one of them, as `perf record --per-thread` lacks times.
  const std::string fields = "--fields=+pid,+period,+ip,+sym,+dso";
  const std::vector<std::string> arguments{"script",
                                           input,
                                           fields,
                                           "--ns",
                                           "--no-inline",
                                           "--no-demangle",
                                           "--show-mmap-events",
                                           "--show-switch-events",
                                           "--show-task-events"};
  auto run = std::make_unique<ToolRun>(*perf, arguments, "", stop);
  const ToolRun& script = *run;
  Input in(std::move(run), stop);
  reader.read(in, warnings);

  const std::string failure = in.damage();
  if (out.samples().size() == 0) {
    throw bad_input(
        failure.empty()
            ? "it has no samples; the program may have been too brief or only waited, or perf "
              "may not have finished writing it"
            : failure);
  }
  if (!failure.empty()) warnings.incomplete(failure + "; samples may be missing");
  const std::string complaints = script.complaints();
  for (const std::string_view line : split(complaints, '\n')) {
    if (line.find(" lost ") != npos) warnings.note("perf says: " + std::string(trim(line)));
  }
  return std::move(out).finish();
}

}  // namespace emberline
