#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include <catch2/catch.hpp>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/unwrap.h"
#include "core/load/load.h"
#include "core/readers/common/text_table.h"
#include "core/readers/format_table.h"
#include "core/reports/top.h"
#include "core/writers/writers.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

// Takes every profile under testdata/ through every check. A new file needs no new code, but a new
// format needs a row in `kAnswers`.
namespace emberline::test {
namespace {

namespace fs = std::filesystem;

/// From each format's own tool, or an independent script: a metric's total, and one function's self
/// cost and total.
struct Answer {
  std::string_view file;
  std::string_view format;
  std::string_view metric;
  std::int64_t total;
  std::string_view function;
  std::int64_t function_self;
  std::int64_t function_total;
};

constexpr std::array kAnswers{
    Answer{"c-heaps/dhat.out", "DHAT", "leaked_space", 376000, "load_tiles", 120000, 120000},
    Answer{"c-heaps/heaptrack.atlas.zst", "heaptrack", "alloc_space", 8408704, "draw_labels",
           5600000, 5600000},
    Answer{"c-heaps/jemalloc.heap", "jemalloc", "inuse_space", 491520, "[atlas]", 409600, 409600},
    Answer{"c-heaps/massif.out", "massif", "peak_space", 2096000, "load_tiles", 2000000, 2000000},
    Answer{"cpp-callgrind/callgrind.out", "callgrind", "Ir", 64145526, "edit_distance", 56108914,
           59659607},
    Answer{"cpp-perf/perf-inline.txt.gz", "perf script", "cpu-clock", 1190635236, "distance",
           531772479, 949832604},
    Answer{"cpp-perf/perf-srcline.txt.gz", "perf script", "cpu-clock", 1089089088, "render",
           17017017, 1055055054},
    Answer{"dotnet-ledger/cpu.nettrace.gz", ".NET trace", "samples", 3890, "Book.Count", 66, 126},
    Answer{"java-jfr/recording.jfr", "JFR", "samples", 179, "Book.depth", 107, 110},
    Answer{"java-jfr/recording.jfr", "JFR", "alloc_space", 2446907776, "Book.prices", 2428456928,
           2428456928},
    Answer{"julia/graph.jlprof", "Julia .jlprof", "samples", 689, "summarize", 150, 164},
    Answer{"julia/profile.jlprof", "Julia .jlprof", "samples", 689, "summarize", 150, 164},
    Answer{"julia/tree.txt.gz", "Julia tree", "samples", 1378, "summarize", 150, 164},
    Answer{"more-formats/catalog.stacks.txt", "DTrace", "samples", 473, "Shelf::find", 212, 309},
    Answer{"more-formats/cpu.bpftrace.txt", "bpftrace", "samples", 197, "count_words", 3, 105},
    Answer{"more-formats/notes.methods.trace", "ART trace", "cpu", 31671000, "Markup.parse",
           11873000, 13853000},
    Answer{"more-formats/notes.simpleperf.trace.gz", "simpleperf", "", 57313296, "Markup.parse",
           25009078, 28265052},
    Answer{"more-formats/notes.streaming.trace", "ART trace", "wall", 119158000, "Looper.loop",
           5708000, 111277000},
    Answer{"more-formats/plain.stackprof.json", "stackprof", "samples", 135, "Invoice#subtotal", 38,
           38},
    Answer{"more-formats/profiles.otlp.jsonl", "OTLP", "samples", 171, "main.Total", 29, 137},
    Answer{"more-formats/profiles.otlp.pb", "OTLP", "", 1660000000, "main.Total", 590000000,
           1290000000},
    Answer{"more-formats/raw.stackprof.json.gz", "stackprof", "samples", 559, "Invoice#labels", 79,
           169},
    Answer{"more-formats/sorter.sample.txt", "macOS sample", "samples", 366, "Album.histogram", 167,
           173},
    Answer{"more-formats/threads.txt.gz", "Java thread dump", "samples", 42, "Branch.transfer", 12,
           12},
    Answer{"more-formats/time-profile.xml.gz", "xctrace", "cpu", 264000000, "Album.split", 4000000,
           114000000},
    Answer{"node-ts/main-noinline.cpuprofile", "V8 CPU", "samples", 1152, "evaluate", 72, 715},
    Answer{"node-ts/main.cpuprofile", "V8 CPU", "samples", 1155, "render", 4, 276},
    Answer{"node-ts/main.heapprofile", "V8 heap", "inuse_space", 6837752, "build", 2457000,
           2457000},
    Answer{"python-pyspy/cprofile.pstats", "pstats", "time", 3432041050, "parse", 195945882,
           743347021},
    Answer{"python-pyspy/pyspy.folded", "folded stacks", "samples", 395, "balance", 38, 107},
    Answer{"python-pyspy/pyspy.speedscope.json", "speedscope", "time", 2055000000, "balance",
           180000000, 635000000},
    Answer{"rust-perf/perf-mangled.txt.gz", "perf script", "cpu-clock", 882942984, "World::step",
           63545139, 525083517},
    Answer{"rust-perf/profile.json.gz", "Firefox", "samples", 264, "[lifegrid]", 252, 261},
    Answer{"small/blocks.tracemalloc", "tracemalloc", "inuse_space", 5350, "cache.py:12", 5000,
           5000},
    Answer{"small/crossed.speedscope.json", "speedscope", "time", 3000000, "A", 1000000, 3000000},
    Answer{"small/deep.folded.gz", "folded stacks", "samples", 3, "f0", 0, 3},
    Answer{"small/frame.trace.json", "Chrome trace", "wall", 25000, "Frame", 4500, 16000},
    Answer{"small/periods.perf.txt", "perf script", "cycles:u", 100, "main", 0, 100},
    Answer{"small/shop.perfView.xml.zip", "PerfView", "metric", 8, "Cart.Total", 5, 6},
    Answer{"small/wall.austin", "Austin", "wall", 65650000, "weigh", 33167000, 33167000},
    Answer{"small/windows.folded", "folded stacks", "samples", 5, "f", 3, 3},
};

std::vector<fs::path> sample_files() {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(testdata(""))) {
    // The others are the profiled programs and their sources.
    if (entry.is_regular_file() && error_of(read_whole(entry)).empty()) files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

std::string unwrapped(std::string bytes) {
  return std::string(unwrap(open_bytes(std::move(bytes)), UINT64_MAX, {})->peek(SIZE_MAX));
}

/// Equal for equal profiles, and quick to make.
auto contents(const Profile& profile) {
  std::vector<std::tuple<std::string_view, std::string_view, std::int32_t>> frames;
  const Symbols& symbols = profile.symbols;
  for (const Frame& frame : symbols.frames) {
    frames.emplace_back(symbols.strings[symbols.functions[frame.function].name],
                        symbols.strings[frame.file], frame.line);
  }
  return std::tuple(std::move(frames), std::tie(profile.metadata.format, profile.stacks.caller,
                                                profile.stacks.location, profile.samples.stack,
                                                profile.samples.values, profile.samples.time));
}

void check_saved_forms(const fs::path& file, const std::string& bytes) {
  std::map<std::string, std::string> forms{{"gzip", gzipped(bytes)},
                                           {"zip", zipped({{"profile", bytes}})}};
  const Read clean = read_bytes(bytes, file);
  if (bytes.find('\0') == std::string::npos) {
    const std::string windows = replaced(replaced(bytes, "\r", ""), "\n", "\r\n");
    forms.insert({{"CRLF", windows},
                  {"byte-order mark", "\ufeff" + bytes},
                  {"UTF-16", as_utf16(windows)},
                  {"no final newline", bytes.substr(0, bytes.find_last_not_of("\r\n") + 1)},
                  {"blank lines", "\n \n" + replaced(bytes, "\n", "\n\n")}});
    // pprof, whose format that is, refuses it after a log.
    if (clean.profile.metadata.format != "pprof text") {
      forms["after a log"] = "$ ./record.sh\n[12:00:01] INFO: worker pool has size 4\n" + bytes;
    }
  }
  for (const auto& [form, saved] : forms) {
    CAPTURE(form);
    const Read read = read_bytes(saved, file.parent_path() / "any name");
    CHECK((contents(read.profile) == contents(clean.profile)));
    if (form != "after a log") CHECK(read.warnings == clean.warnings);
  }
}

/// Nothing if it is refused or gets a new warning. Any exception but `Error` fails the test.
std::optional<Profile> read_without_a_word(const std::string& bytes, const Read& clean) try {
  Read read = read_bytes(bytes);
  if (read.warnings != clean.warnings) return std::nullopt;
  return std::move(read.profile);
} catch (const Error&) {
  return std::nullopt;
}

/// Whether a format that has no end mark leaves a good file when it is cut here.
bool may_end_at(std::string_view bytes, std::size_t cut, std::string_view format) {
  const std::size_t last = bytes.find_last_not_of("\r\n", cut - 1);
  const std::string_view rest = bytes.substr(last + 1);
  if (format == "massif") return true;
  if (format == "jemalloc") return cut > bytes.find("MAPPED_LIBRARIES:");
  if (format == "perf script") {
    // It takes a few samples to learn how a whole one ends.
    return rest.starts_with("\n\n") || std::ranges::count(bytes.substr(0, cut), '\n') < 15;
  }
  if (format == "OTLP") return rest.starts_with('\n');
  if (format == "Java thread dump") {
    const std::string_view kept = bytes.substr(0, cut);
    return kept.rfind("JNI global refs") + 1 > kept.rfind("Full thread dump ") + 1;
  }
  // What is left of a count is a count too.
  return (format == "folded stacks" || format == "bpftrace" || format == "DTrace") &&
         is_digit(bytes[last]) &&
         rest.find_first_not_of("0123456789") == rest.find_first_of("\r\n");
}

void check_cuts(const std::string& bytes) {
  const std::size_t parts = bytes.size() < 100'000 ? 24 : 6;
  const Read clean = read_bytes(bytes);
  const std::string packed = gzipped(bytes);
  std::mt19937 random(bytes.size());
  for (std::size_t part = 0; part < parts; ++part) {
    const auto cut_of = [&](const std::string& whole) {
      return std::max<std::size_t>((whole.size() * part + random() % whole.size()) / parts, 1);
    };
    const std::size_t anywhere = cut_of(bytes);
    // A text is often cut between two lines.
    const std::size_t after_line = std::min(bytes.find('\n', anywhere), bytes.size() - 1) + 1;
    for (const std::size_t cut : {anywhere, after_line}) {
      CAPTURE(cut);
      const std::optional<Profile> silent = read_without_a_word(bytes.substr(0, cut), clean);
      CHECK((!silent || contents(*silent) == contents(clean.profile) ||
             may_end_at(bytes, cut, clean.profile.metadata.format)));
    }
    if (part % 4 == 0)
      CHECK_FALSE(read_without_a_word(packed.substr(0, cut_of(packed)), clean).has_value());
  }
}

void check_damage(const std::string& bytes) {
  const Read clean = read_bytes(bytes);
  std::mt19937 random(bytes.size());
  for (std::size_t changes = 1; changes < 10; changes += 2) {
    CAPTURE(changes);
    std::string damaged = bytes;
    for (std::size_t n = 0; n < changes; ++n)
      damaged[random() % damaged.size()] = static_cast<char>(random());
    CHECK_NOTHROW(read_without_a_word(damaged, clean));
  }
  CHECK_THAT(error_of(bytes, {.memory = 100}), Catch::Contains("memory limit"));
}

std::vector<std::string> sorted_table(const Analysis& analysis) {
  std::vector<std::string> rows;
  for (const Row& row : top(analysis, {}).rows) {
    rows.push_back(join({row.name, std::to_string(row.self), std::to_string(row.total)}, " "));
  }
  std::ranges::sort(rows);
  return rows;
}

void check_round_trip(const fs::path& file) {
  const Analyzer original(load({.sources = {file}}).profile);
  View view{.granularity = Granularity::functions, .native_frames = true};
  std::string exported;
  write_pprof(Analysis(original, view), [&](std::string_view bytes) { exported += bytes; });
  const TempFolder folder;
  const Analyzer copy(load({.sources = {folder.write("copy", exported)}}).profile);
  for (const Metric& metric : original.profile().metrics) {
    view.metric = metric.name;
    for (const Granularity granularity : {Granularity::functions, Granularity::lines}) {
      view.granularity = granularity;
      CAPTURE(metric.name, granularity);
      CHECK(sorted_table(Analysis(copy, view)) == sorted_table(Analysis(original, view)));
    }
  }
}

TEST_CASE("every sample file passes every check") {
  const std::vector<fs::path> files = sample_files();
  REQUIRE(files.size() >= kAnswers.size());
  for (const fs::path& file : files) {
    CAPTURE(file);
    const std::string bytes = unwrapped(read_whole(file));
    check_saved_forms(file, bytes);
    check_cuts(bytes);
    check_damage(bytes);
    check_round_trip(file);
  }
}

TEST_CASE("no sample file passes for another format") {
  for (const fs::path& file : sample_files()) {
    const std::unique_ptr<Input> in = unwrap(open_bytes(read_whole(file)), UINT64_MAX, {});
    std::vector<std::string> formats;
    for (const Format& format : format_table()) {
      if (format.recognises(head_of(*in))) formats.emplace_back(format.name);
    }
    CAPTURE(file, formats);
    // Here the table's order decides. Austin's text really is folded stacks too, the rows of
    // `sample` fit perf's loose test, and a tracer's output is a near miss unless it has stacks.
    const std::set<std::string> overlaps{"Austin, folded stacks", "macOS sample, perf script",
                                         "bpftrace, ", "DTrace, "};
    CHECK((formats.size() == 1 || overlaps.contains(join(formats, ", "))));
  }
}

TEST_CASE("sample files give their known answers") {
  for (const Answer& answer : kAnswers) {
    CAPTURE(answer.file, answer.metric);
    const Analyzer analyzer(load({.sources = {testdata(std::string(answer.file))}}).profile);
    const Analysis analysis(analyzer, {.metric = std::string(answer.metric)});
    CHECK(analyzer.profile().metadata.format == answer.format);
    CHECK(analysis.total() == answer.total);
    const std::vector<Row> rows = top(analysis, {}).rows;
    CHECK(std::ranges::any_of(rows, [&](const Row& row) {
      return row.name.find(answer.function) != std::string::npos &&
             row.self == answer.function_self && row.total == answer.function_total;
    }));
  }
}

}  // namespace
}  // namespace emberline::test
