#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

// Numbers that cannot be right, in every format that can hold them.
namespace emberline::test {
namespace {

using namespace std::string_literals;

/// Two of them do not fit into an int64.
const std::string kHalf = "5000000000000000000";
constexpr std::uint64_t kHalfWord = 5'000'000'000'000'000'000;

struct Refusal {
  std::string why;
  std::string input;
  std::string message = "more than a 64-bit number holds";
};

void check_refusals(const std::vector<Refusal>& cases) {
  for (const Refusal& row : cases) {
    CAPTURE(row.why);
    CHECK_THAT(error_of(row.input), Catch::Contains(row.message));
  }
}

/// Each `#` stands for `kHalf`.
std::string halves(std::string_view text) { return replaced(json(text), "#", kHalf); }

std::string words64(std::initializer_list<std::uint64_t> numbers) {
  std::string bytes;
  for (const std::uint64_t number : numbers) bytes += bytes_of_number(number);
  return bytes;
}

std::string seed(const std::string& name) {
  return read_whole(EMBERLINE_SOURCE_DIR "/tests/fuzz/inputs/" + name);
}

const std::string kPprofHead = "\n\4\x08\1\x10\1\x32\0\x32\1n"s;
const std::string kJuliaHead = "Overhead ╎ Count\n";
const std::string kJlprofHead = "JLPROF\1\0\4\3\2\1"s;

std::string jlprof_node(std::uint64_t first, std::uint64_t last) {
  return "\xff\1\0\0\0f\4\0\0\0a.jl"s + words64({1}) + "\0\0\0"s + words64({first, last});
}

std::string pstats_entry(char name, double seconds) {
  const std::string time = "g" + bytes_of_number(seconds);
  return ")\3z\1ai\1\0\0\0z\1"s + name + ")\5i\1\0\0\0i\1\0\0\0"s + time + time + "{0";
}

std::string speedscope(const std::string& profile) {
  return halves("{'shared':{'frames':[{'name':'a'}]},'profiles':[{" + profile + "}]}");
}

std::string firefox(const std::string& samples, const std::string& prefixes = "null,0") {
  return halves(
      fmt::format("{{'threads':[{{'stringArray':['a','b'],'funcTable':{{'name':[0,1]}},'frameTable'"
                  ":{{'func':[0,1]}},"
                  "'stackTable':{{'frame':[0,1],'prefix':[{}]}},'samples':{{{}}}}}]}}",
                  prefixes, samples));
}

std::string v8_cpu(const std::string& rest) {
  return halves("{'nodes':[{'id':1,'callFrame':{'functionName':'a'}}],'startTime':0," + rest + "}");
}

TEST_CASE("values that overflow when they are summed are refused") {
  // Its one value is 2^62.
  const std::string pprof_sample = "\x12\x0a\x10\x80\x80\x80\x80\x80\x80\x80\x80\x40";
  const std::string callgrind = "events: Ir\nfn=f\n";
  check_refusals({
      {"pprof", kPprofHead + pprof_sample + pprof_sample},
      {"gperftools",
       words64({0, 3, 0, 1, 0, kHalfWord / 1000, 1, 7, kHalfWord / 1000, 1, 8, 0, 1, 0})},
      {"heap text",
       halves("heap profile: 2: 1 [2: 1] @ heapprofile\n1: # [1: #] @ 0x1\n1: # [1: #] @ 0x2\n")},
      {"count text", halves("x profile: total 1\n# @ 0x1\n# @ 0x2\n")},
      {"contention text", halves("--- contention:\n# 1 @ 0x1\n# 1 @ 0x2\n")},
      {"folded", halves("a;b #\na;b #\n")},
      {"folded, before and after", halves("a;b # #\n")},
      {"perf", halves("a 7 1.0: # c:\n\t1 f (/a)\n\na 7 2.0: # c:\n\t1 f (/a)\n\n")},
      {"callgrind, on two lines", halves(callgrind + "1 #\n2 #\n")},
      {"callgrind, on one line", halves(callgrind + "1 #\n1 #\n")},
      {"callgrind, derived", halves("event: S = 2 Ir\n" + callgrind + "1 #\n")},
      {"pstats", "{" + pstats_entry('f', 5e9) + pstats_entry('g', 5e9) + "0"},
      {"pstats, in one function", "{" + pstats_entry('f', 1e30) + "0"},
      {"JFR", seed("jfr/seed-events") + seed("jfr/seed-events")},
      {"Julia's text", halves(kJuliaHead + "╎# a.jl:1  f\n╎# a.jl:2  g\n")},
      {"Julia's tree", kJlprofHead + "\2" + jlprof_node(-kHalfWord, kHalfWord) + '\0'},
      {"PerfView's XML", halves("<StackSource><Sample Metric='#'>a</Sample><Sample "
                                "Metric='#'>a</Sample></StackSource>")},
      {"PerfView's JSON", halves("{'StackSource':{'Samples':[{'Metric':#},{'Metric':#}]}}")},
      {"speedscope's weights", speedscope("'samples':[[0],[0]],'weights':[#,#]")},
      {"speedscope's events",
       speedscope("'events':[{'type':'O','frame':0,'at':-#},{'type':'C','frame':0,'at':#}]")},
      {"Firefox's counts", firefox("'stack':[0,1],'weight':[#,#]")},
      {"Firefox's bytes", firefox("'stack':[0],'weight':[1e30],'weightType':'bytes'")},
      {"Firefox, past a double", firefox("'stack':[0],'weight':[1e999]")},
      {"a trace's threads",
       json("[{'ph':'X','ts':0,'dur':5e15},{'ph':'X','tid':2,'ts':0,'dur':5e15}]")},
      {"a trace's span", json("[{'ph':'B','ts':-5e15},{'ph':'E','ts':5e15}]")},
      {"V8's times", v8_cpu("'samples':[1,1,1],'timeDeltas':[0,5e15,5e15]")},
      {"V8's hits",
       halves("{'startTime':0,'nodes':[{'id':1,'hitCount':#},{'id':2,'hitCount':#}]}")},
      {"V8's heap", halves("{'head':{'selfSize':#,'children':[{'selfSize':#}]}}")},
  });
}

TEST_CASE("the largest value is exact, and a record with a larger one is skipped") {
  check_cases({
      {"folded", "a;b 9223372036854775807\n", "a;b 9223372036854775807"},
      {"folded, larger", "a;b 1\na;c 99999999999999999999\n", "a;b 1", "at line 2"},
      {"perf", "a 7 1.0: 2 c:\n\t1 f (/a)\n\na 7 2.0: 18446744073709551615 c:\n\t1 f (/a)\n\n",
       "f 2 thread=a tid=7", "period is too large (at line 4)"},
      {"callgrind", "events: Ir\nfn=f\n1 2\n2 18446744073709551615\n", "f:1 2", "too large"},
      {"a trace",
       json("[{'ph':'X','name':'a','ts':0,'dur':1},{'ph':'X','ts':0,'dur':1e30},{'ph':'X','ts':"
            "9e15,'dur':9e15}]"),
       "a 1000", "2 records: its duration is missing or too large"},
      {"speedscope",
       speedscope("'events':[{'type':'O','frame':0,'at':1e30},{'type':'O','frame':0,'at':1},{'type'"
                  ":'C','frame':0,'at':3}]"),
       "a 2", "its time is too large (at event 1)"},
      {"V8", v8_cpu("'endTime':1e30,'samples':[1,1],'timeDeltas':[0,2]"), "a 2000",
       "end is too large"},
  });
}

TEST_CASE("a cost that is not a number is not taken for 0 or 1") {
  check_cases({
      {"Firefox", firefox("'stack':[0,1],'weight':[2,NaN]"), "a 2", "weight is not a number"},
      {"a trace", json("[{'ph':'X','name':'a','ts':0,'dur':1},{'ph':'X','ts':0,'dur':null}]"),
       "a 1000", "duration is missing"},
      {"V8's heap",
       json("{'head':{'functionName':'a','selfSize':8,'children':[{'selfSize':'n/"
            "a'},{'selfSize':1e30}]}}"),
       "a 8", "2 records: a size or count"},
      {"PerfView", json("{'StackSource':{'Samples':[{'Stack':['a']},7]}}"), "a 1", "not an object"},
  });
}

TEST_CASE("a cycle of callers is cut open, with a warning") {
  const std::string warning = "its own callee";
  check_cases({
      {"V8, by children",
       json("{'nodes':[{'id':1,'functionName':'a','children':[2]},{'id':2,'functionName':'b','"
            "children':[1]}],'samples':[1],'timeDeltas':[1]}"),
       "b;a 1", warning, "samples"},
      {"V8, its own parent",
       json("{'nodes':[{'id':1,'functionName':'a','parent':1}],'samples':[1],'timeDeltas':[1]}"),
       "a 1", warning, "samples"},
      {"a trace's stack frames",
       json("{'stackFrames':{'1':{'name':'a','parent':2},'2':{'name':'b','parent':1}},'samples':[{'"
            "ts':1,'sf':1}]}"),
       "b;a 1", warning, "samples"},
      {"a trace's profile",
       json("[{'ph':'P','name':'ProfileChunk','ts':0,'args':{'data':{'timeDeltas':[1],'cpuProfile':"
            "{'samples':[1],'nodes':[{'id':1,'functionName':'a','parent':1}]}}}}]"),
       "a 1", warning, "samples"},
      {"Firefox", firefox("'stack':[0]", "1,0"), "b;a 1", warning},
      {"Firefox, far outside", firefox("'stack':[1]", "null,1e30"), "b 1", warning},
      {"PerfView",
       json("<StackSource><Frame ID='0'>a</Frame><Frame ID='1'>b</Frame><Stack ID='0' CallerID='1' "
            "FrameID='0'/><Stack ID='1' CallerID='0' FrameID='1'/><Sample "
            "StackID='0'/></StackSource>"),
       "b;a 1", warning},
      {"pstats, in a dictionary that holds itself",
       "\xfb" + pstats_entry('f', 1) + "r\0\0\0\0r\0\0\0\0"s + "0", "f@a:1 1000000000",
       "not a function's statistics"},
  });
}

TEST_CASE("a count that claims more than the file holds is not believed") {
  const std::string pprof_sample = "\x12\x02\x10\x07";
  const std::string jfr = seed("jfr/seed-events");
  const std::string jlprof_sample = kJlprofHead + "\1" + words64({2, 7, 0});
  check_cases({
      {"a record of pprof", kPprofHead + pprof_sample + "\x12\xff\xff\xff\x0f", " 7", "cut short"},
      {"a record of pprof, past the limit",
       kPprofHead + pprof_sample + "\x12\xff\xff\xff\xff\xff\x0f", " 7", "64 MiB"},
      {"gperftools' depth", words64({0, 3, 0, 1, 0, 2, 1, 7, 1, 999'999, 7}), "[+0x7] 2000",
       "cut short"},
      {"Go's total", halves("x profile: total #\n1 @ 0x8\n"), "[+0x7] 1", "the records only 1"},
      {"callgrind's totals", halves("events: Ir\nfn=f\n1 2\ntotals: #\n"), "f:1 2", "add up to 2"},
      {"a text of pstats", "{" + pstats_entry('f', 1) + "u\xff\xff\xff\xff", "f@a:1 1000000000",
       "length is impossible"},
      {"a tuple of pstats", "{" + pstats_entry('f', 1) + "(\xff\xff\xff\xffN", "f@a:1 1000000000",
       "cut short"},
      {"Julia's addresses", jlprof_sample + words64({kHalfWord}), "[+0x0]+c 1", "cut short"},
      {"Julia's frames", jlprof_sample + words64({1, 7, UINT32_MAX}), "[+0x0]+c 1",
       "too many frames"},
      {"Julia's callees", kJuliaHead + "╎1 a.jl:1  f\n╎ 5 a.jl:2  g\n", "f@a.jl:1;g@a.jl:2 5",
       "more than their caller"},
      {"Firefox's length", firefox("'stack':[0],'length':#"), "a 1", "fewer rows"},
      {"Firefox's stacks", firefox("'stack':[0,1e30]"), "a 1", "its stack is missing"},
      {"speedscope's weights", speedscope("'samples':[[0]],'weights':[1,2]"), "a 1",
       "more weights"},
      {"V8's times", v8_cpu("'samples':[1],'timeDeltas':[1,2,3]"), "a 2000",
       "2 samples that are missing"},
      {"PerfView's, which is only an upper bound",
       halves("<StackSource><Samples Count='#'><Sample>a</Sample></Samples></StackSource>"), "a 1"},
  });
  CHECK_THAT(read_bytes(std::string(jfr).replace(8, 1, "\x7f")).warnings,
             Catch::Contains("cut short"));
  check_refusals({
      {"Julia's samples", kJlprofHead + "\1" + words64({kHalfWord, 7, 0}), "cut short"},
      {"JFR's events", jfr.substr(0, 68) + "\xff\xff\x7f" + jfr.substr(71),
       "description of its events is missing"},
  });
}

}  // namespace
}  // namespace emberline::test
