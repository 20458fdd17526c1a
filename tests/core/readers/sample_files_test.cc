#include <algorithm>
#include <array>
#include <map>
#include <random>

#include <catch2/catch.hpp>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/unwrap.h"
#include "core/load/load.h"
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
    Answer{"cpp-callgrind/callgrind.out", "callgrind", "Ir", 64145526, "edit_distance", 56108914,
           59659607},
    Answer{"cpp-perf/perf-inline.txt.gz", "perf script", "cpu-clock", 1190635236, "distance",
           531772479, 949832604},
    Answer{"cpp-perf/perf-srcline.txt.gz", "perf script", "cpu-clock", 1089089088, "render",
           17017017, 1055055054},
    Answer{"java-jfr/recording.jfr", "JFR", "samples", 179, "Book.depth", 107, 110},
    Answer{"java-jfr/recording.jfr", "JFR", "alloc_space", 2446907776, "Book.prices", 2428456928,
           2428456928},
    Answer{"julia/graph.jlprof", "Julia .jlprof", "samples", 689, "summarize", 150, 164},
    Answer{"julia/profile.jlprof", "Julia .jlprof", "samples", 689, "summarize", 150, 164},
    Answer{"julia/tree.txt.gz", "Julia tree", "samples", 1378, "summarize", 150, 164},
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
    Answer{"small/crossed.speedscope.json", "speedscope", "time", 3000000, "A", 1000000, 3000000},
    Answer{"small/deep.folded.gz", "folded stacks", "samples", 3, "f0", 0, 3},
    Answer{"small/frame.trace.json", "Chrome trace", "wall", 25000, "Frame", 4500, 16000},
    Answer{"small/periods.perf.txt", "perf script", "cycles:u", 100, "main", 0, 100},
    Answer{"small/shop.perfView.xml.zip", "PerfView", "metric", 8, "Cart.Total", 5, 6},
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
  auto in = std::make_unique<Input>(open_bytes(bytes), std::stop_token());
  SourcePtr source;
  if (bytes.starts_with("\x1f\x8b")) {
    source = gunzip(std::move(in), UINT64_MAX);
  } else if (is_zip(bytes)) {
    source = unzip(std::move(in), UINT64_MAX);
  } else if (has_byte_order_mark(bytes)) {
    source = decode_text(std::move(in));
  } else {
    return bytes;
  }
  return std::string(Input(std::move(source), {}).peek(SIZE_MAX));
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

/// False if it is refused. Any exception but `Error` fails the test.
bool reads_without_a_word(const std::string& bytes, const std::string& usual_warnings) try {
  return read_bytes(bytes).warnings == usual_warnings;
} catch (const Error&) {
  return false;
}

void check_damage(const std::string& bytes) {
  const Read clean = read_bytes(bytes);
  const std::string& format = clean.profile.metadata.format;
  // These have no end mark, so a cut between two records leaves a good file.
  const bool ends_anywhere = format == "folded stacks" || format == "perf script" ||
                             format == "pprof text" || format == "gperftools CPU";
  const std::string packed = gzipped(bytes);
  std::mt19937 random(bytes.size());
  for (std::size_t tenths = 1; tenths < 10; tenths += 2) {
    CAPTURE(tenths);
    CHECK_FALSE(
        reads_without_a_word(packed.substr(0, packed.size() * tenths / 10), clean.warnings));
    const bool silent =
        reads_without_a_word(bytes.substr(0, bytes.size() * tenths / 10), clean.warnings);
    CHECK((ends_anywhere || !silent));
    std::string damaged = bytes;
    for (std::size_t n = 0; n < tenths; ++n)
      damaged[random() % damaged.size()] = static_cast<char>(random());
    CHECK_NOTHROW(reads_without_a_word(damaged, clean.warnings));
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
    check_damage(bytes);
    check_round_trip(file);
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
