#include <map>
#include <string>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <rapidcheck/catch.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/load/load.h"
#include "core/readers/formats.h"
#include "core/reports/top.h"
#include "tests/support/profiles.h"

namespace emberline {
namespace {

using std::string;

string frame_text(const Symbols& symbols, LocationId id) {
  const Location& location = symbols.locations[id];
  std::vector<string> frames;
  for (const FrameId frame : location.frames) {
    const Function& function = symbols.function_of(frame);
    if (function.name == StringId::empty) {
      const std::string_view binary = symbols.strings[symbols.mappings[location.mapping].file];
      return fmt::format("{:x}{}{}", location.address, binary.empty() ? "" : "@", binary);
    }
    frames.push_back(fmt::format("{}@{}:{}", symbols.strings[function.name],
                                 symbols.strings[function.file], symbols.frames[frame].line));
  }
  return join(frames, "|");
}

/// The metrics; then each sample as its frames, leaf first, its values and its labels; then
/// warnings.
string read(const string& bytes) {
  Warnings warnings;
  const Profile profile = read_profile(open_bytes(bytes), {}, warnings);
  const StringPool& strings = profile.symbols.strings;
  string text;
  for (const Metric& metric : profile.metrics)
    text += fmt::format("{}/{} ", metric.name, metric.unit);
  for (std::size_t s = 0; s < profile.samples.size(); ++s) {
    text += "[";
    for (StackId at = profile.samples.stack[s]; at != StackId::empty;
         at = profile.stacks.caller[at]) {
      text += frame_text(profile.symbols, profile.stacks.location[at]) + " ";
    }
    text += "=";
    for (const auto& column : profile.samples.values) text += fmt::format(" {}", column[s]);
    for (const Label& label : profile.label_sets[profile.samples.labels[s]]) {
      text += fmt::format(
          " {}:{}", strings[label.key],
          label.is_number() ? std::to_string(label.number) : string(strings[label.text]));
    }
    text += "]";
  }
  for (const string& warning : texts_of(warnings.list())) text += " ! " + warning;
  return text;
}

string words(std::initializer_list<std::uint64_t> values, int size = 8, bool big_endian = false) {
  string bytes;
  for (const std::uint64_t value : values) {
    for (int i = 0; i < size; ++i)
      bytes += static_cast<char>(value >> 8 * (big_endian ? size - 1 - i : i));
  }
  return bytes;
}

const std::vector<std::tuple<string, string, string>> kTexts = {
    {"Go's heap is unsampled at half the rate in its header",
     "heap profile: 1: 1024 [2: 2048] @ heap/1048576\n1: 1024 [2: 2048] @ 0x11 0x21\n",
     "alloc_objects/count alloc_space/bytes inuse_objects/count inuse_space/bytes "
     "[10 20 = 1025 1049600 512 524800 bytes:1024]"},
    {"equal pairs make two metrics, and a damaged record is skipped",
     "heap profile: 2: 64 [2: 64] @ heapprofile\n  2: 64 [ 2: 64] @ 0x11\n0: 8 [0: 8] @ 0x21\n",
     "objects/count space/bytes [10 = 2 64 bytes:32] ! skipped 1 record: not values and addresses, "
     "or "
     "out of range (at line 3)"},
    {"Go's comments give names, inlining and labels; recursion is not inlining",
     "goroutine profile: total 3\n3 @ 0x901 0x125 0x111 0x109 0x801\n"
     "# labels: {\"a\":\"x\\\"\\u00e9\", \"b\":\"y\"}\n"
     "#\t0x124\tp.in+0x24\t\tC:/my "
     "src/a.go:9\n#\t0x110\tp.f+0x10\ta.go:4\n#\t0x108\tp.f+0x8\ta.go:3\n\n",
     "goroutine/count [p.f@a.go:4|p.in@C:/my src/a.go:9 p.f@a.go:3 = 3 a:x\"é b:y]"},
    {"counts that fall short of the header", "threadcreate profile: total 3\n1 @\n#\t0x0\n",
     "threadcreate/count [= 1] ! the header counts 3 but the records only 1"},
    {"a heap with fewer objects than its header",
     "heap profile: 3: 96 [3: 96] @ heapprofile\n2: 64 [2: 64] @ 0x11\n",
     "objects/count space/bytes [10 = 2 64 bytes:32] ! the header counts 3 but the records only 2"},
    {"Go's comments, cut among a record's frames",
     "x profile: total 2\n1 @ 0x11 0x91\n#\t0x10\tf+0x1\ta.go:4\n\n1 @ 0x11 0x21 "
     "0x91\n#\t0x10\tf+0x1\ta.go:4\n",
     "x/count [f@a.go:4 = 1] ! the header counts 2 but the records only 1 ! skipped 1 record: its "
     "frames are cut short (at line 6)"},
    {"contention is scaled by the period and the clock",
     "--- contentionz 1 ---\ncycles/second = 2000000000\nsampling period = 10\n  7 3 @ 0x11\n",
     "contentions/count delay/nanoseconds [10 = 30 35]"},
    {"a thread's leaf is not a return address",
     "--- threadz 1 ---\n\n--- Thread 7f (name: a/1) stack: ---\n  PC: 0x10: f\n  0x21: main\n"
     "--- Thread 8f (name: b/2) stack: ---\n  [same as previous thread]\n",
     "thread/count [10 20 = 1 thread:a/1][10 20 = 1 thread:b/2]"},
    {"Java's ids are named by its table",
     "--- contentionz 1 ---\nformat = java\nresolution = microseconds\nsampling period = 100\n"
     " 14 2 @ 0x03 0x04 0x05\n\n 0x03 a.B.f (B.java:7)\n 0x04 run (/lib/libjvm.so)\n 0x05 GC\n",
     "contentions/count delay/microseconds [a.B.f@B.java:7 run@libjvm.so:0 GC@:0 = 200 1400]"},
    {"Java's heap",
     "--- heapz 1 ---\nformat = java\nresolution = bytes\n 2048 2 @ 0x03\n 0x03 f (F.java:-1)\n",
     "inuse_objects/count inuse_space/bytes [f@F.java:0 = 1025 1049600 bytes:1024]"},
    {"memory maps of both forms, with variables and gaps",
     "x profile: total 1\n1 @ 0x1001 0x2001 0x3001 0x4001 0x4801 "
     "0x9001\nMAPPED_LIBRARIES:\ndir=/opt\n"
     "1000-2000 r-xp 00000000 fd:01 77   /my libs/a.so (deleted)\n2000-3000 rw-p 00001000 fd:01 77 "
     "/data\n"
     "I0102 a.cc:7] 0x3000-0x4000: $dir/app (@0) abc123\n4800-5000: /b.so (@800)\n",
     "x/count [1000@/my libs/a.so 2000 3000@/opt/app 4000@/b.so 4800@/b.so 9000 = 1]"},
};

TEST_CASE("pprof's text formats are read as pprof reads them") {
  for (const auto& [why, text, expected] : kTexts) {
    CAPTURE(why);
    CHECK(read(text) == expected);
    const auto lines = split(text, '\n');
    for (const char* line_end : {"\r\n", "\r"}) {
      CHECK(read("\xef\xbb\xbf" + join({lines.begin(), lines.end()}, line_end)) == expected);
    }
  }
}

TEST_CASE("a text that cannot be used says why") {
  const auto [text, message] = GENERATE(table<string, string>({
      {"goroutine 1 [running]:\nmain.main()\n", "debug=2"},
      {"heap profile: 1: 1 [1: 1] @ other/2\n", "unknown kind \"other\""},
      {"--- mutex:\nspeed = 3\n", "line 2"},
      {"x profile: total 1\n99999999999999999999 @ 0x1\n", "none of its records"},
  }));
  CHECK_THROWS_WITH(read(text), Catch::Contains(message));
}

TEST_CASE("gperftools' CPU profile is read in any word size and byte order") {
  const int size = GENERATE(4, 8);
  const bool big_endian = GENERATE(false, true);
  // Both records have the signal handler 0x99, and the second has its leaf twice.
  const string bytes =
      words({0, 3, 0, 1000, 0, 2, 3, 0x10, 0x99, 0x21, 5, 4, 0x30, 0x99, 0x30, 0x41, 0, 1, 0}, size,
            big_endian);
  CHECK(read(bytes + "0010-0040 r-xp 00000000 00:00 1 /app\n") ==
        "samples/count cpu/nanoseconds [10@/app 20@/app = 2 2000000][30@/app 40 = 5 5000000]");
}

TEST_CASE("Java's CPU profile keeps its ids, and a cut one keeps its whole records") {
  const string start = words({0, 3, 1, 10, 0, 4, 2, 7, 8});
  CHECK(read(start + words({0, 1, 0}) + " 0x7 f (A.java:1)\n 0x8 g (A.java:2)\n") ==
        "samples/count cpu/nanoseconds [f@A.java:1 g@A.java:2 = 4 40000]");
  CHECK_THAT(read(start), Catch::Contains("cut short or damaged at byte 72"));
  CHECK_THAT(read(start + words({0, 1, 0}) + " 0x7 f (A.ja"),
             Catch::Contains("list that ends the file is cut short"));
  CHECK_THAT(read(start + words({1, UINT64_MAX, 7})),
             Catch::Contains("= 4 40000] ! the records are cut short or damaged at byte 72"));
}

TEST_CASE("the allocator's own frames are dropped") {
  const test::TempFolder folder;
  const auto path =
      folder.write("heap",
                   "heap profile: 1: 8 [1: 8] @ heap/2\n1: 8 [1: 8] @ 0x1\n"
                   "#\t0x300\truntime.newobject+0x1\tm.go:1\n#\t0x200\tmain.f+0x1\ta.go:1\n"
                   "#\t0x100\truntime.main+0x1\tp.go:1\n");
  const Analyzer analyzer(load({.sources = {path}}).profile);
  CHECK(test::top_as_text({analyzer, {}}) == "main.f=8/8 runtime.main=0/8");
}

TEST_CASE("Go's heap text has the lines of its protobuf twin") {
  const auto lines = [](const string& file) {
    const Analyzer analyzer(load({.sources = {test::testdata("go-search/" + file)}}).profile);
    const Analysis analysis(analyzer, {.metric = "alloc_space", .granularity = Granularity::lines});
    std::map<string, std::int64_t> totals;
    for (const Row& row : top(analysis, {.search = {"example.com/search/index"}}).rows) {
      totals[fmt::format("{}:{}", row.file, row.line)] += row.total;
    }
    return totals;
  };
  CHECK(lines("before.heap.pb.gz").size() > 5);
  CHECK(lines("before.heap.txt.gz") == lines("before.heap.pb.gz"));
}

TEST_CASE("a damaged legacy profile is read or refused") {
  rc::prop("one byte changed, and the end cut", [] {
    string text = std::get<1>(*rc::gen::elementOf(kTexts));
    const auto place =
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, text.size()));
    text[*place] = *rc::gen::elementOf(string("0x9-#@:\n \"\\$="));
    try {
      RC_ASSERT(read(text.substr(0, *place + 1)).find('/') != string::npos);
    } catch (const Error& error) {
      RC_ASSERT(error.kind() == ErrorKind::bad_input);
    }
  });
}

}  // namespace
}  // namespace emberline
