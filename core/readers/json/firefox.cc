#include <algorithm>
#include <array>
#include <cmath>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/readers/common/trees.h"
#include "core/readers/json/firefox_tables.h"
#include "core/readers/memory/allocators.h"
#include "core/readers/memory/lifetimes.h"

// The Firefox Profiler has two JSON formats. Firefox itself writes the "Gecko" format. The
// profiler's web app and samply write the "processed" format. In both, each thread has tables that
// refer to one another by index:
//
//     samples      stack, time, weight
//     stackTable   frame, prefix (the caller's stack)
//     frameTable   func, line, address; or in the Gecko format, location (one string)
//     funcTable    name, fileName, lineNumber
//
// Names are indexes into a table of strings. Later versions of the processed format move the
// strings, and then most tables, from the threads to a top-level `shared` object.
namespace emberline {
namespace {

using namespace firefox;
using Index = std::optional<std::size_t>;

/// The latest versions whose tables are known.
constexpr std::int64_t kLatestProcessedVersion = 77;
constexpr std::int64_t kLatestGeckoVersion = 36;

/// A program that writes one of the Firefox formats.
struct FirefoxWriter {
  std::string_view name;
  bool (*wrote)(const Process& root);
  /// False if `meta.interval` is a constant, whatever the real interval was.
  bool has_true_interval = true;
};

constexpr std::array kFirefoxWriters{
    FirefoxWriter{"Vernier", [](const Process& root) { return root.product == "Ruby/Vernier"; },
                  false},
    // samply names the profiled program as the product. Its Gecko version is fixed at one that
    // Firefox had left behind long before these versions of the processed format.
    FirefoxWriter{"samply",
                  [](const Process& root) {
                    return root.gecko_version == 24 && root.processed_version >= 44;
                  }},
    FirefoxWriter{"Firefox", [](const Process& root) { return root.product == "Firefox"; }},
};

/// Clamps instead of throwing, so that an absurd timestamp spoils only the timeline.
std::int64_t nanos_of(double milliseconds) {
  return std::isnan(milliseconds) ? 0 : std::llround(std::clamp(milliseconds * 1e6, -9e18, 9e18));
}

/// Returns the path in a file's name. Symbol servers add a repository and a revision, as in
/// `git:github.com/rust-lang/rust:library/core/src/fmt.rs:revision`. Vernier writes a library's
/// file as `gem:rack-3.1.8:lib/rack.rb`, or as `rubylib:3.4.0:set.rb`.
std::string source_path(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, ':');
  if (parts.size() == 3 && (parts[0] == "gem" || parts[0] == "rubylib"))
    return fmt::format("{}/{}/{}", parts[0] == "gem" ? "gems" : "lib/ruby", parts[1], parts[2]);
  const bool versioned =
      parts.size() == 4 && (parts[0] == "git" || parts[0] == "hg" || parts[0] == "cargo");
  return versioned ? std::string(parts[parts[0] == "cargo" ? 3 : 2]) : uri_to_path_text(name);
}

/// Removes the index, such as `[7]`, that can follow a script's position since version 32 of the
/// Gecko format.
std::string without_source_index(std::string_view name) {
  const std::size_t open = name.rfind('[');
  const std::size_t close = name.rfind(']');
  std::string text(name);
  const bool at_end = close != npos && open < close && close + 2 >= name.size();
  if (at_end && is_digits(name.substr(open + 1, close - open - 1)))
    text.erase(open, close - open + 1);
  return text;
}

/// Returns the unit's length in nanoseconds, or 0 for another unit, such as Windows' CPU cycles.
double size_of_cpu_unit(std::string_view unit) {
  if (unit == "ns") return 1;
  return unit == "µs" || unit == "us" ? 1000 : 0;
}

/// Returns for each allocation in `nativeAllocations` the nanoseconds until a later entry frees it,
/// and 0 for other entries. The result is empty if the table has no addresses to tell by.
std::vector<std::int64_t> lifetimes_of(const Table& table) {
  const Numbers& addresses = table["memoryAddress"];
  const Numbers& weights = table["weight"];
  const auto time_of = [&](std::size_t at) { return table["time"].number(at).value_or(0); };
  std::vector<std::int64_t> lifetimes(addresses.size());
  // The allocation that each address holds. Addresses are used again, and a free may have none.
  boost::unordered_flat_map<std::size_t, std::size_t> live;
  for (std::size_t entry = 0; entry < addresses.size(); ++entry) {
    const Index address = addresses.index(entry);
    if (!address) continue;
    if (weights.number(entry) > 0.0) {
      lifetimes[entry] = kNeverFreed;
      live[*address] = entry;
    } else if (const auto freed = live.find(*address); freed != live.end()) {
      lifetimes[freed->second] = nanos_of(std::max(time_of(entry) - time_of(freed->second), 0.0));
      live.erase(freed);
    }
  }
  return lifetimes;
}

/// Returns the milliseconds from an entry of `samples` to the next, or nothing for the last entry.
std::optional<double> time_to_next(const Table& samples, std::size_t entry) {
  const std::optional<double> time = samples["time"].number(entry);
  const std::optional<double> next = samples["time"].number(entry + 1);
  return time && next ? *next - *time : samples["timeDeltas"].number(entry + 1);
}

/// Returns the mean milliseconds between two samples of a thread, or 0 if their times do not tell.
double measured_interval(const Process& process) {
  double time = 0;
  double count = 0;
  for (const Thread& thread : process.threads) {
    const Table& samples = thread.tables["samples"];
    for (std::size_t entry = 0; entry < samples["stack"].size(); ++entry) {
      const std::optional<double> gap = time_to_next(samples, entry);
      if (!gap) continue;
      time += *gap;
      count += samples["weight"].number(entry).value_or(1);
    }
  }
  return count > 0 ? time / count : 0;
}

/// Turns one frame table and stack table, a thread's own or the shared ones, into stacks.
class StackReader {
 public:
  StackReader(const Tables& tables, const Process& process, const std::vector<Library>& libraries,
              const SymbolFile& symbol_file, ReadContext& context)
      : tables_(tables),
        shared_(process.shared),
        strings_(tables.strings.empty() ? process.shared.strings : tables.strings),
        libraries_(libraries),
        symbol_file_(symbol_file),
        context_(context) {}

  /// Returns the profile's stack for each entry of the stack table.
  std::vector<StackId> read() {
    const std::vector<LocationId> frames = read_frames();
    const Table& table = tables_["stackTable"];
    std::vector<std::uint32_t> parents;
    std::vector<LocationId> locations;
    for (std::size_t entry = 0; entry < table["frame"].size(); ++entry) {
      Index parent = table["prefix"].index(entry);
      // Some versions give the distance back to the caller's entry instead, with 0 for a root.
      if (const Index offset = table["prefixOffset"].index(entry); offset > 0U)
        parent = entry - *offset;
      parents.push_back(parent ? std::min<std::size_t>(*parent, kLostParent) : kNoParent);
      const std::size_t frame = table["frame"].index(entry).value_or(SIZE_MAX);
      if (frame >= frames.size()) context_.warnings.skipped("its frame is missing", "stack", entry);
      locations.push_back(frame < frames.size() ? frames[frame] : LocationId::none);
    }
    return link_stacks(context_, parents, locations);
  }

 private:
  /// Where a frame's machine code is, if it is native code.
  struct Code {
    const Library* library = nullptr;
    /// Relative to the library, if the library is known.
    std::optional<std::uint64_t> address;
    /// The library's name, where the Gecko format gives only `name (in library)`.
    std::string module;
  };

  std::string_view string(Index at) const {
    return at && *at < strings_.size() ? std::string_view(strings_[*at]) : "";
  }

  std::vector<LocationId> read_frames() {
    const Table& table = tables_["frameTable"];
    const bool is_gecko = table["location"].size() > 0;
    std::vector<FrameText> texts(table[is_gecko ? "location" : "func"].size());
    std::vector<Code> codes(texts.size());
    for (std::size_t entry = 0; entry < texts.size(); ++entry) {
      texts[entry] =
          is_gecko ? gecko_frame(entry, codes[entry]) : processed_frame(entry, codes[entry]);
      context_.out.check_memory(bytes_ += texts[entry].name.size() + texts[entry].file.size());
      // Firefox's own label frames have a line but no file, so the line is of no use.
      if (texts[entry].file.empty()) texts[entry].line = 0;
    }
    tell_functions_apart(texts);
    std::vector<LocationId> locations(texts.size());
    for (std::size_t entry = 0; entry < texts.size(); ++entry) {
      if (texts[entry].name != "(root)") locations[entry] = location_of(texts[entry], codes[entry]);
    }
    return locations;
  }

  FrameText processed_frame(std::size_t entry, Code& code) const {
    const Table& frames = tables_["frameTable"];
    const Table& functions = tables_["funcTable"];
    const Index function = frames["func"].index(entry);
    const auto file_of = [&](Index source) {
      return source_path(string(shared_["sources"]["filename"].index(source)));
    };
    FrameText text{std::string(string(functions["name"].index(function))),
                   source_path(string(functions["fileName"].index(function))),
                   frames["line"].line(entry),
                   frames["column"].line(entry),
                   functions["lineNumber"].line(function),
                   functions["columnNumber"].line(function)};
    if (text.file.empty()) text.file = file_of(functions["source"].index(function));
    // From version 71, the lowest bit of `flags` takes the place of `inlineDepth`.
    if (frames["inlineDepth"].index(entry) > 0U ||
        frames["flags"].index(entry).value_or(0) % 2 == 1)
      text.flags = kInlinedFrame;

    // If a source map was applied to the profile, this table has the positions in the sources.
    const Table& originals = shared_["sourceLocationTable"];
    if (const Index start = functions["originalLocation"].index(function)) {
      const Index place = frames["originalLocation"].index(entry);
      const bool same_file = originals["source"].index(place) == originals["source"].index(start);
      text.file = file_of(originals["source"].index(start));
      text.start_line = originals["line"].line(start);
      text.start_column = originals["column"].line(start);
      text.line = same_file ? originals["line"].line(place) : 0;
      text.column = same_file ? originals["column"].line(place) : 0;
    }

    Index library = frames["lib"].index(entry);
    if (!library)
      library = tables_["resourceTable"]["lib"].index(functions["resource"].index(function));
    if (library && *library < libraries_.size()) code.library = &libraries_[*library];
    code.address = frames["address"].index(entry);
    return text;
  }

  /// A Gecko frame is one string: an address (`0x7f12`), native code (`name (in libxul.so)`), a
  /// script's function (`name (url:line:column)`), or any other text as a label.
  FrameText gecko_frame(std::size_t entry, Code& code) const {
    const Table& frames = tables_["frameTable"];
    std::string_view name = string(frames["location"].index(entry));
    if (const std::optional<std::uint64_t> address = parse_address(name)) {
      const auto library = std::ranges::find_if(libraries_, [&](const Library& candidate) {
        return candidate.start <= *address && *address < candidate.end;
      });
      if (library != libraries_.end()) code.library = &*library;
      code.address =
          code.library != nullptr ? *address - library->start + library->offset : *address;
      return {std::string(name)};
    }
    if (const std::size_t in = name.find(" (in "); in != npos) {
      std::string_view rest = name.substr(in + 5);
      code.module = rest.substr(0, rest.find(')'));
      const std::size_t open = last_group(rest);
      std::string_view place = open == npos ? "" : rest.substr(open + 1, rest.size() - open - 2);
      const std::int32_t line = take_line(place).value_or(0);
      return {std::string(name.substr(0, in)), std::string(place), line};
    }
    FrameText text =
        parse_script_function(without_source_index(name)).value_or(FrameText{std::string(name)});
    text.line = frames["line"].line(entry);
    text.column = frames["column"].line(entry);
    return text;
  }

  MappingId mapping_of(const Code& code) {
    SymbolBuilder& symbols = context_.out.symbols();
    if (code.library == nullptr)
      return code.module.empty() ? MappingId::none : symbols.module(code.module);
    MappingId& mapping = mappings_[code.library];
    if (mapping == MappingId::none) {
      const Library& library = *code.library;
      mapping = symbols.mapping(
          {.file = symbols.string(library.path.empty() ? library.name : library.path),
           .build_id = symbols.string(library.code_id)});
    }
    return mapping;
  }

  /// A frame that is named by its address gets its function from samply's symbol file, or none.
  /// Either way it has no line, so the load looks its lines and inlined frames up in the binary.
  LocationId location_of(const FrameText& text, const Code& code) {
    SymbolBuilder& symbols = context_.out.symbols();
    const std::uint64_t address = code.address.value_or(0);
    if (!parse_address(text.name)) return intern_location(symbols, text, mapping_of(code), address);
    const auto known =
        symbol_file_.find({code.library != nullptr ? code.library->name : "", address});
    std::vector<Frame> frames;
    if (known != symbol_file_.end())
      frames.push_back(
          intern_frame(symbols, {known->second.name, source_path(known->second.file)}));
    return symbols.location(frames, mapping_of(code),
                            code.address ? address : *parse_address(text.name));
  }

  const Tables& tables_;
  const Tables& shared_;
  const std::vector<std::string>& strings_;
  const std::vector<Library>& libraries_;
  const SymbolFile& symbol_file_;
  ReadContext& context_;
  std::map<const Library*, MappingId> mappings_;
  std::size_t bytes_ = 0;
};

class FirefoxFormat : public JsonFormat {
 public:
  explicit FirefoxFormat(JsonContext& context) : context_(context), writer_(context.samples) {}

  bool take(std::string_view key) override { return root_.take(key, context_); }

  bool found() const override {
    if (root_.has_no_threads && root_.interval > 0) return true;
    return !root_.children.empty() || std::ranges::any_of(root_.threads, [](const Thread& thread) {
      return thread.tables.has("samples");
    });
  }

  void build() override {
    Metadata& metadata = context_.read.out.metadata();
    metadata.format = "Firefox";
    metadata.time_nanos = nanos_of(root_.start_time);
    const auto* const writer = std::ranges::find_if(
        kFirefoxWriters, [&](const FirefoxWriter& row) { return row.wrote(root_); });
    if (writer != kFirefoxWriters.end()) {
      metadata.writer = writer->name;
      has_true_interval_ = writer->has_true_interval;
      if (!has_true_interval_) root_.interval = measured_interval(root_);
    }
    warn_if_newer();
    symbol_file_ = read_symbol_file(context_);
    for (std::vector<const Process*> left{&root_}; !left.empty();) {
      const Process& process = *left.back();
      left.pop_back();
      add_process(process);
      for (const Process& child : process.children) left.push_back(&child);
    }
    add_metrics_of_lifetimes();
  }

 private:
  void warn_if_newer() const {
    const bool is_processed = root_.processed_version > 0;
    const std::int64_t version = is_processed ? root_.processed_version : root_.gecko_version;
    const std::int64_t latest = is_processed ? kLatestProcessedVersion : kLatestGeckoVersion;
    if (version <= latest) return;
    context_.read.warnings.note(fmt::format(
        "it has version {} of Firefox's {} format, and the latest that Emberline knows is {}, so "
        "its stacks, names or lines may be misread; compare it with profiler.firefox.com",
        version, is_processed ? "processed" : "Gecko", latest));
  }

  std::vector<StackId> stacks_of(const Tables& tables, const Process& process,
                                 const std::vector<Library>& libraries) {
    return StackReader(tables, process, libraries, symbol_file_, context_.read).read();
  }

  void add_process(const Process& process) {
    const std::vector<StackId> shared = stacks_of(process.shared, process, process.libraries);
    for (const Thread& thread : process.threads) {
      const std::vector<StackId> own = stacks_of(
          thread.tables, process, thread.libraries.empty() ? process.libraries : thread.libraries);
      const LabelSetId labels =
          writer_.thread(thread.name, process_label(thread.process_name, thread.pid), thread.tid);
      for (const std::string_view table : {"samples", "jsAllocations", "nativeAllocations"}) {
        add_samples(table, thread.tables[table], thread.tables.has("stackTable") ? own : shared,
                    process, labels);
      }
    }
  }

  void add_samples(std::string_view name, const Table& table, const std::vector<StackId>& stacks,
                   const Process& process, LabelSetId labels) {
    const Numbers& stack_column = table["stack"];
    const Numbers& times = table["time"];
    const Numbers& deltas = table["timeDeltas"];
    const Numbers& weights = table["weight"];
    const Numbers& cpu = table["threadCPUDelta"];
    const double cpu_nanos = size_of_cpu_unit(process.cpu_unit);
    // Times are relative to the start of their own process.
    const double shift = process.start_time - root_.start_time;
    const bool is_native = name == "nativeAllocations";
    const std::vector<std::int64_t> lifetimes =
        is_native ? lifetimes_of(table) : std::vector<std::int64_t>();
    double now = 0;
    for (std::size_t entry = 0; entry < stack_column.size(); ++entry) {
      now = times.number(entry).value_or(now + deltas.number(entry).value_or(0));
      const Index stack = stack_column.index(entry);
      if (stack && *stack >= stacks.size()) {
        context_.read.warnings.skipped("its stack is missing", "its thread's sample", entry + 1);
        continue;
      }
      const std::optional<double> weight = weights.size() == 0 ? 1 : weights.number(entry);
      if (!weight) {
        context_.read.warnings.skipped("its weight is not a number", "its thread's sample",
                                       entry + 1);
        continue;
      }
      StackId own_stack = stack ? stacks[*stack] : StackId::empty;
      if (is_native) {
        own_stack = allocators_.strip(own_stack);
        set_native_bytes(checked_round(*weight),
                         entry < lifetimes.size() ? std::optional(lifetimes[entry]) : std::nullopt);
      } else {
        // Without a true interval, an entry lasts until the next.
        const double gap = has_true_interval_ ? 0 : time_to_next(table, entry).value_or(0);
        set_weight(name, table.weight_type, *weight,
                   gap > 0 && *weight > 0 ? gap / *weight : process.interval);
      }
      // The first sample's delta is all the CPU time that the thread used before the profile began.
      if (const std::optional<double> used = cpu.number(entry);
          used && entry > 0 && cpu_nanos > 0) {
        writer_.set(writer_.metric("cpu", "nanoseconds"), checked_round(*used * cpu_nanos));
      }
      const bool timed = times.size() + deltas.size() > 0;
      writer_.add(own_stack, labels, timed ? std::optional(nanos_of(now + shift)) : std::nullopt);
    }
  }

  /// A free has a negative weight, and the stack that freed. Only `native_space` counts it.
  void set_native_bytes(std::int64_t bytes, std::optional<std::int64_t> lifetime) {
    ProfileBuilder& out = context_.read.out;
    if (bytes > 0) writer_.set(writer_.metric("alloc_space", "bytes"), bytes);
    if (bytes > 0 && lifetime) out.hold(out.samples().size(), bytes, *lifetime);
    if (lifetime == kNeverFreed) writer_.set(writer_.metric("inuse_space", "bytes"), bytes);
    writer_.set(writer_.metric("native_space", "bytes"), bytes);
  }

  void add_metrics_of_lifetimes() {
    ProfileBuilder& out = context_.read.out;
    SampleTable& samples = out.samples();
    if (samples.held.empty() || samples.time.size() != samples.size()) return;
    // Without a default, the last metric would be it.
    writer_.prefer(out.metrics().size() - 1);
    out.metadata().held_metric = out.metrics()[writer_.metric("inuse_space", "bytes")].name;
    fill_peak(samples, writer_.metric("peak_space", "bytes"));
  }

  /// Sets the current sample's metrics. A weight is bytes, milliseconds or a number of samples,
  /// depending on its table and the table's `weightType`.
  void set_weight(std::string_view table, std::string_view type, double weight, double interval) {
    if (table == "jsAllocations") {
      writer_.set(writer_.metric("js_alloc_space", "bytes"), checked_round(weight));
    } else if (type == "bytes") {
      writer_.set(writer_.prefer(writer_.metric("space", "bytes")), checked_round(weight));
    } else if (type == "tracing-ms") {
      writer_.set(writer_.prefer(writer_.metric("wall", "nanoseconds")),
                  checked_round(weight * 1e6));
    } else {
      const std::optional<Decimal> count = Decimal::of(weight);
      if (!count) refuse_overflow();
      writer_.set(writer_.count_metric(), *count);
      const bool is_believable = interval > 0 && interval <= 1e9;
      if (!is_believable) {
        writer_.prefer(writer_.count_metric());
        return;
      }
      writer_.set(writer_.prefer(writer_.metric("wall", "nanoseconds")),
                  checked_round(weight * interval * 1e6));
    }
  }

  JsonContext& context_;
  SampleWriter& writer_;
  AllocatorFrames allocators_{context_.read.out};
  Process root_;
  SymbolFile symbol_file_;
  bool has_true_interval_ = true;
};

}  // namespace

std::unique_ptr<JsonFormat> firefox_format(JsonContext& context) {
  return std::make_unique<FirefoxFormat>(context);
}

}  // namespace emberline
