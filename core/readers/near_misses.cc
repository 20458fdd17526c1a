#include "core/readers/near_misses.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/locate/file_search.h"
#include "core/readers/pprof/wire.h"

namespace emberline {
namespace {

using namespace std::string_view_literals;

struct NearMiss {
  /// Where the sign is: in the file's first bytes, among the top-level keys of a JSON document, or
  /// among the files of a folder.
  enum class Place { head, json_key, folder };

  /// What the file starts with, after any white space. For the other places, the key or the file's
  /// name.
  std::string_view start;
  /// Text that must also occur in the first 4 KiB. Empty if `start` is enough. A `\n` at its start
  /// stands for the start of any line.
  std::string_view contains;
  std::string_view message;
  /// A further test of the file's bytes, for a format without a magic number.
  bool (*fits)(std::string_view head) = nullptr;
  Place place = Place::head;
};

/// The document is refused as soon as the key is read, so no profile may have that key.
constexpr NearMiss json_with(std::string_view key, std::string_view message) {
  return {.start = key, .message = message, .place = NearMiss::Place::json_key};
}

constexpr NearMiss folder_with(std::string_view file, std::string_view message) {
  return {.start = file, .message = message, .place = NearMiss::Place::folder};
}

/// Whether `head` looks like UTF-16 without a byte-order mark, where ASCII text has a zero in every
/// other byte.
bool is_bare_utf16(std::string_view head) {
  head = head.substr(0, 64);
  const std::size_t parity = head.starts_with('\0') ? 0 : 1;
  for (std::size_t i = 0; i < head.size(); ++i) {
    if ((head[i] == '\0') != (i % 2 == parity)) return false;
  }
  return head.size() >= 8;
}

/// An ETL file starts with the size of its buffers, in whole KiB. The first event, at byte 0x48,
/// has the header of a system event from a 32-bit or 64-bit machine.
bool is_etl(std::string_view head) {
  return head.size() > 0x50 && head[0] == 0 && (head[1] & 3) == 0 && head[3] == 0 &&
         (head[0x4a] == 1 || head[0x4a] == 2) && head[0x4b] == '\xc0';
}

/// Whether `head` is a protobuf that starts with field 1, and that message has the field `number`
/// with the wire type `type`.
bool first_message_has(std::string_view head, std::uint64_t number, wire::Type type) {
  // A text's first bytes can parse as fields, but they have no control characters.
  const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < '\x1b'); };
  if (!head.starts_with('\n') || std::ranges::none_of(head.substr(0, 256), is_control))
    return false;
  const char* at = head.data();
  const char* end = at + head.size();
  wire::Field field;
  if (!wire::read_header(at, end, field)) return false;
  end = at + std::min<std::uint64_t>(field.length, end - at);
  for (; wire::read_header(at, end, field); at += field.length) {
    if (field.number == number && field.type == type) return true;
    if (field.length > static_cast<std::size_t>(end - at)) break;
  }
  return false;
}

/// A Perfetto trace is a list of packets, each with the id of its sequence or a timestamp.
bool is_perfetto(std::string_view head) {
  return first_message_has(head, 10, wire::kVarint) || first_message_has(head, 8, wire::kVarint);
}

/// Whether a table with tabs has a column of percentages.
bool has_percentages(std::string_view head) { return head.find("%\t") != npos; }

constexpr std::string_view kProgram =
    "it is a program, not a profile of one; record it with a profiler such as `perf record -g`, "
    "and give the program as a binary if the profile lacks symbols";
constexpr std::string_view kWebPage =
    "it is an HTML page, not a profile; if it was downloaded, the server sent an error, a login "
    "page or an index instead, so check the URL";
constexpr std::string_view kHtmlGraph =
    "it is a flame graph already drawn as HTML; save the stacks themselves, as with "
    "async-profiler's `-o collapsed` or `-o jfr`";
constexpr std::string_view kPerfData =
    "it is perf's binary data, which opens only as a plain, uncompressed file from a little-endian "
    "machine; unpack or save it, or turn it into text with `perf script -i perf.data -F +srcline "
    "--full-source-path > perf.txt`";

constexpr std::string_view kPprofReport =
    "it is a report that pprof printed; open the profile that it was made from, or save that with "
    "`go tool pprof -proto`";
constexpr std::string_view kPrometheus =
    "it is a page of Prometheus metrics, not a profile; a Go server has its profiles under "
    "/debug/pprof/";
constexpr std::string_view kBpftrace =
    "it is output of bpftrace with no stacks; count them in a map, as in `@[kstack, ustack] = "
    "count()`";
constexpr std::string_view kDtrace =
    "it is output of DTrace with no stacks; count them in an aggregation, as in `@[stack(), "
    "ustack()] = count()`";
constexpr std::string_view kPyinstrument =
    "it is pyinstrument's own format; save it with `pyinstrument -r speedscope`";
constexpr std::string_view kNodeLog =
    "it is the log of `node --prof`; record with `node --cpu-prof`";

/// The first match wins. A file that starts with `<` is converted to lower case before it is
/// compared, so the entries for HTML and SVG must be in lower case.
constexpr std::array kNearMisses{
    NearMiss{"", "", "it is UTF-16 text without a byte-order mark; save it as UTF-8",
             is_bare_utf16},
    NearMiss{"", "",
             "it is a Windows event trace (ETL); open it in PerfView's stack viewer, and choose "
             "File > Save View",
             is_etl},
    NearMiss{
        "", "",
        "it is a Perfetto trace in protobuf; convert it with `traceconv json FILE trace.json`, "
        "or its sampled stacks with `traceconv profile FILE`",
        is_perfetto},
    NearMiss{"PERFILE2", "", kPerfData},
    NearMiss{"2ELIFREP", "", kPerfData},
    NearMiss{"\177ELF", "", kProgram},
    NearMiss{"MZ", "\0\0"sv, kProgram},
    NearMiss{"\xcf\xfa\xed\xfe", "", kProgram},
    NearMiss{"\xce\xfa\xed\xfe", "", kProgram},
    NearMiss{"\xca\xfe\xba\xbe", "", kProgram},
    NearMiss{"\0asm"sv, "", kProgram},
    NearMiss{"go 1.", " trace\0"sv,
             "it is a Go execution trace; take a profile from it with `go tool trace -pprof=sched "
             "FILE > sched.pprof`, or record one with `-cpuprofile`"},
    NearMiss{"BSJB", "#Pdb",
             "it is a PDB file, not a profile; keep it beside the .nettrace, and open that"},
    NearMiss{"\x14\0\0\0!FastSerialization"sv, "",
             "it is a .netperf of .NET Core 2; convert it with `dotnet-trace convert --format "
             "speedscope`"},
    NearMiss{"goroutine ", "]:",
             "it is a Go traceback, not a profile; fetch /debug/pprof/goroutine without `debug=2`"},
    NearMiss{"JAVA PROFILE 1.", "",
             "it is a Java heap dump, which holds objects and not stacks; record allocations with "
             "-XX:StartFlightRecording=settings=profile"},
    NearMiss{"v8-version,", "", kNodeLog},
    NearMiss{"{", R"("type":"SHARED_LIB")", kNodeLog},
    NearMiss{"{", R"("timeline-record-type-)",
             "it is a timeline of Safari's Web Inspector; open it in speedscope, and export it"},
    NearMiss{"_ ", "_/_   Recorded: ", kPyinstrument},
    NearMiss{"\x80", "YFuncStats",
             "it is yappi's own format; save it with `type='callgrind'` or `type='pstat'`"},
    NearMiss{"", " Time and Allocation Profiling Report ",
             "it is a report of GHC; fold it with `inferno-collapse-ghcprof FILE > out.folded`"},
    NearMiss{"", "\nFunction Stack,CPU Time:Self",
             "it is a report of VTune; fold it with `inferno-collapse-vtune FILE > out.folded`"},
    NearMiss{"Level,Function Name,", "",
             "it is a call tree of Visual Studio; fold it with `inferno-collapse-vsprof FILE > "
             "out.folded`"},
    NearMiss{"", "\tSymbol Name",
             "it is a call tree copied from Instruments; open it in speedscope, and export it",
             has_percentages},
    NearMiss{"@ ", " samples]\n",
             "it is a call graph of pmcstat; fold it with FlameGraph's `stackcollapse-pmc.pl FILE "
             "> out.folded`"},
    NearMiss{"Percent", "Source code & Disassembly of ",
             "it is the output of `perf annotate`, which has no samples; save that of `perf "
             "script`"},
    NearMiss{"gmon", "\0"sv, "it is gprof's gmon.out, which has no stacks; use `perf record -g`"},
    NearMiss{"memray\0"sv, "", "it is memray's own format; open it with memray's reporters"},
    NearMiss{"Count  Overhead File", "",
             "it is Julia's flat report, which has no stacks; print the tree with "
             "`Profile.print(format=:tree)`"},
    NearMiss{"7JL", "",
             "it is serialized Julia data; save the profile as .jlprof, or as the text of "
             "`Profile.print`"},
    NearMiss{"#", "# Overhead  ",
             "it is the output of `perf report`, which has no samples; save that of `perf script`"},
    NearMiss{"#", "# Children      Self",
             "it is the output of `perf report`, which has no samples; save that of `perf script`"},
    NearMiss{"", "ncalls  tottime  percall",
             "it is a report that pstats printed; save the data with `python -m cProfile -o FILE`"},
    NearMiss{"", "flat  flat%   sum%", kPprofReport},
    NearMiss{"", "\nPeriodType: ", kPprofReport},
    NearMiss{"", "\n-----------+----------", kPprofReport},
    NearMiss{"", "\nROUTINE ==========", kPprofReport},
    NearMiss{"digraph ", "{", "it is a graph for Graphviz; open the profile that it was made from"},
    NearMiss{"Flat profile:", "", "it is a report that gprof printed; use `perf record -g`"},
    NearMiss{"---", "\nProfile data file '",
             "it is the output of callgrind_annotate; open the callgrind.out file itself"},
    NearMiss{"", " Performance counter stats for ",
             "it is the output of `perf stat`, which has no samples; use `perf record -g`"},
    NearMiss{"# tracer: ", "",
             "it is the text of ftrace; record the same events with `perf record -g -e EVENT`"},
    NearMiss{"# HELP ", "", kPrometheus},
    NearMiss{"# TYPE ", "", kPrometheus},
    NearMiss{"Date/Time: ", "\nSteps: ",
             "it is a report of macOS's spindump; record with `sample` or with Instruments"},
    NearMiss{"Attaching ", " probe", kBpftrace},
    NearMiss{"Attached ", " probe", kBpftrace},
    NearMiss{"dtrace: ", "", kDtrace},
    NearMiss{"CPU ", " FUNCTION:NAME", kDtrace},
    NearMiss{"Sampling at ", "\n    ",
             "it is the output of BCC's `profile`; run that with -f, which prints folded stacks"},
    NearMiss{"MOJ", "\0"sv, "it is Austin's binary format; convert it with `mojo2austin FILE OUT`"},
    NearMiss{
        "\4\b{", "",
        "it is a Ruby object, as stackprof saves one; convert it with `stackprof --json FILE > "
        "stackprof.json`"},
    NearMiss{"<", "<trace-toc",
             "it is only the index of a recording of Instruments; export its samples with `--xpath "
             "'/trace-toc/run/data/table[@schema=\"time-profile\"]'`"},
    NearMiss{"version https://git-lfs", "",
             "it is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"},
    NearMiss{"<", "pyinstrumenthtmlrenderer", kPyinstrument},
    NearMiss{"<", "<canvas", kHtmlGraph},
    NearMiss{"<", "async-profiler", kHtmlGraph},
    NearMiss{"<!doctype html", "", kWebPage},
    NearMiss{"<", "<html", kWebPage},
    NearMiss{"<", "<svg",
             "it is an SVG picture; if it is a flame graph, open the folded stacks or the profile "
             "that it was drawn from"},
    NearMiss{"<", "<body", kWebPage},
    NearMiss{
        "HTTP/", "",
        "it is an HTTP response with its headers; save only the body, as curl does without -i"},
    NearMiss{"\x89PNG", "", "it is a picture; open the profile that it was drawn from"},
    NearMiss{"%PDF-", "", "it is a PDF; open the profile that it was drawn from"},
    NearMiss{"\3757zXZ", "", "it is compressed with xz; unpack it with `xz -d`"},
    NearMiss{"BZh", "1AY&SY", "it is compressed with bzip2; unpack it with `bzip2 -d`"},
    NearMiss{"7z\xbc\xaf", "", "it is a 7-Zip archive; unpack it first"},
    NearMiss{"", "\0ustar"sv, "it is a tar archive; unpack it first"},
    NearMiss{"\x1f", "",
             "it is gzip data that was saved as text, as PowerShell's `>` does, and cannot be "
             "recovered; save it again with `curl -o` or -OutFile"},
    json_with("snapshot",
              "it is a V8 heap snapshot, which holds objects and not stacks; open it in Chrome's "
              "DevTools, or record allocations with `node --heap-prof`"),
    json_with("root_frame", kPyinstrument),
    json_with("frame_records", kPyinstrument),
    json_with("mappings", "it is a source map; open the .cpuprofile, which is mapped through it"),
    json_with("cost_centres", "it is GHC's JSON; open it in speedscope, and export it"),
    folder_with("data.0",
                "it is a folder of `perf record --threads`; turn it into text with `perf script "
                "-i FOLDER -F +srcline --full-source-path > perf.txt`"),
};

/// Returns the message of the first row for `place` that `matches`, or an empty view.
template <class Matches>
std::string_view near_miss_in(NearMiss::Place place, Matches matches) {
  const auto found = std::ranges::find_if(
      kNearMisses, [&](const NearMiss& kind) { return kind.place == place && matches(kind); });
  return found == kNearMisses.end() ? "" : found->message;
}

}  // namespace

std::string_view near_miss(std::string_view head) {
  const std::string_view start = trim(head.substr(0, 4096));
  std::string text = "\n" + (start.starts_with('<') ? to_lower(start) : std::string(start));
  std::erase(text, '\r');
  return near_miss_in(NearMiss::Place::head, [&](const NearMiss& kind) {
    return std::string_view(text).substr(1).starts_with(kind.start) &&
           text.find(kind.contains) != npos && (kind.fits == nullptr || kind.fits(head));
  });
}

std::string_view near_miss_key(std::string_view key) {
  return near_miss_in(NearMiss::Place::json_key,
                      [&](const NearMiss& kind) { return kind.start == key; });
}

std::string_view near_miss_folder(const std::filesystem::path& path) {
  return near_miss_in(NearMiss::Place::folder,
                      [&](const NearMiss& kind) { return is_file(path / kind.start); });
}

void refuse_if_mostly_skipped(std::string_view format, std::uint64_t used, std::uint64_t skipped,
                              const Warnings& warnings) {
  // With nothing used, the caller's own message says that no sample is left.
  if (skipped <= used || used == 0) return;
  throw bad_input("it is not a profile in a known format; it looks like " + std::string(format) +
                  ", but most of its lines do not fit: " + join(texts_of(warnings.list()), "; "));
}

}  // namespace emberline
