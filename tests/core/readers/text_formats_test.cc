#include <catch2/catch.hpp>

#include "core/symbols/demangle.h"
#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

using namespace std::string_literals;

TEST_CASE("folded stacks") {
  check_cases({
      {"equal stacks add up", "a;b c 2\na;b c 3\na 1", "a 1, a;b c 5"},
      {"fractions set the scale", "a;b 2\na;c 0.25\na;d 12.\n",
       "a;b 200/100, a;c 25/100, a;d 1200/100"},
      {"a double's noise is no fraction", "a;b 0.30000000000000004\n", "a;b 3/10"},
      {"a scale gives way to a large sum", "a;b 0.5\na;c 9000000000000000000\n",
       "a;b 1, a;c 9000000000000000000"},
      {"py-spy", "<module> (a.py:3);f (C:\\Program Files (x86)\\b.py:9);g (<frozen os>); 4\n",
       "<module>@a.py:3;f@C:\\Program Files (x86)\\b.py:9;g@<frozen os> 4"},
      {"py-spy's owners are labels",
       "process 7:\"python -c a;b\";thread (0x7F): Main;f (a.py:1) 2\n",
       "f@a.py:1 2 process=python -c a;b (7) thread=Main tid=0x7F"},
      {"an empty stack counts", "a;b 1\n 2\n", " 2, a;b 1"},
      {"rbspy", "block in run - /a b.rb:3;sleep [c function] - (unknown) 1\n",
       "block in run@/a b.rb:3;sleep [c function] 1"},
      {"async-profiler", "[pool-1 tid=9];a/b/C$D.run_[0];a.b.E.get:12_[i];read_[k] 1\n",
       "a/b/C$D.run@a/b/C.java;a.b.E.get@a/b/E.java:12+inlined;read 1 thread=pool-1 tid=9"},
      {"other languages get no Java file",
       "net/http.Serve;x.org/a/B.f;Foo.bar;f (anonymous namespace) 1\n",
       "net/http.Serve;x.org/a/B.f;Foo.bar;f (anonymous namespace) 1"},
      {"Node's tiers are one function", "JS:~f /a.js:3:1;x 1\nJS:*f /a.js:3:1;x 1\n",
       "f@/a.js;x 2"},
      {"separators are not frames", "a;--;b 1\n", "a;b 1"},
      {"a name can end in a number", "a;worker 1 5\na;b 2\n", "a;b 2, a;worker 1 5"},
      {"two columns are before and after", "a;b 5 2\na;c 0 1.5\n", "a;b -30/10, a;c 15/10"},
      {"a name can start with #", "# comment 3\n#5;a 1\n", "#5;a 1"},
      {"old Mac line ends", "a;b 1\ra;c 2\r", "a;b 1, a;c 2"},
      {"files joined with their marks", "\ufeffa;b 1\n\ufeffa;b 1\n", "a;b 2"},
      {"names that are not UTF-8", "a;caf\xe9 1\n", "a;caf\ufffd 1"},
      {"a log line that ends in a number", "Listening on port 8080\na;b 1\npy-spy> Errors: 3\n",
       "a;b 1", "log message"},
      {"a name that reads like one", "Isolated Web Co 2\nIsolated Web Co;f 1\n",
       "Isolated Web Co 2, Isolated Web Co;f 1"},
      {"cut within a name", "a;b 1\na;c", "a;b 1", "no count at its end"},
      {"cut after a name that ends in a number", "a;worker 1;b 2\na;worker 1", "a;worker 1;b 2",
       "cut short (at line 2)"},
      {"cut within such a name", "a;worker 12 2\na;worker 1", "a;worker 12 2", "cut short"},
      {"cut within parameters", "a;b 2\na;f(int, 3", "a;b 2", "cut short"},
      {"UTF-16 cut within a character", as_utf16("a;b 1\na;c 23").substr(0, 25), "a;b 1",
       "within a character"},
      {"a damaged line", "a;b 1\na;c -2\na;d 1,5\n", "a;b 1",
       "2 records: no count at its end (first at line 2)"},
  });
  const Profile diff = read_bytes("a;b 5 2\n").profile;
  CHECK(diff.samples.before == std::vector<std::vector<std::int64_t>>{{5, 0}});
}

TEST_CASE("perf script") {
  const std::string frames = "\t1a f+0x8 (/bin/app)\n\t2b main+0x1 (/bin/app)\n\n";
  const std::string two_events =
      "app 7 1.0: 30 cycles:u:\n" + frames + "app 7 2.0: 4 faults:\n" + frames;
  check_cases({
      {"every field", "V8 Worker 1 24/25 [000] 9.5:   70 cycles:u: \n" + frames,
       "main;f 70 process=24 thread=V8 Worker 1 tid=25"},
      {"no time and no period", "worker 1 19983 cycles:\n" + frames,
       "main;f 1 thread=worker 1 tid=19983"},
      {"a period but no time", "app 19983     250000 cycles:\n" + frames,
       "main;f 250000 thread=app tid=19983"},
      {"no event", "app 7 1.5:  40\n" + frames, "main;f 40 thread=app tid=7"},
      {"only the command and thread", "app 7\n" + frames, "main;f 1 thread=app tid=7"},
      {"a period but no thread", "app     250000 cycles:\n" + frames, "main;f 250000 thread=app"},
      {"the mode, and source code", "app 7 [0] U 1.5: c:\n\t1a f (/a)\n|3  x++;\n",
       "f 1 thread=app tid=7"},
      {"no call graph, time or event",
       "               a     7              401a f\n               a     7              402b g\n",
       "f 1 thread=a tid=7, g 1 thread=a tid=7"},
      {"no headers", "\n" + frames + frames, "main;f 2"},
      {"the first event is the default", two_events, "main;f 30 thread=app tid=7"},
      {"events are apart", two_events, "main;f 4 thread=app tid=7", "", "faults"},
      {"and so are their counts", two_events, "main;f 1 thread=app tid=7", "", "samples"},
      {"a tracepoint", "dd 7 [0] 1.0: sched:sched_switch: prev_comm=dd: x ==> 5 y:\n" + frames,
       "main;f 1 thread=dd tid=7", "", "sched:sched_switch"},
      {"frames without an indent", "app 7 1.0: cycles:\n1a f (/a)\n2b main (/a)",
       "main;f 1 thread=app tid=7"},
      {"a header without frames", "app 7 1.0: 2 c:\n\napp 7 2.0: 3 c:\n" + frames,
       " 2 thread=app tid=7, main;f 3 thread=app tid=7"},
      {"odd symbols and objects",
       "a 7 1.0: c:\n\t1 [unknown] (/a.so (deleted))\n\t2 g(int) const+0x1 (/a)\n\t3 X.a->X.b "
       "(/tmp/perf-7.map)\n"
       "\t4 py::run:/x.py+0x6 (/tmp/perf-7.map)\n",
       "run@/x.py;X.a|X.b;g(int) const;[/a.so+0x1] 1 thread=a tid=7"},
      {"inlined frames group only by address",
       "a 7 1.0: c:\n\t1a min (inlined)\n\t1a f (/a)\n\t2b start (inlined)\n\t3c entry (/a)\n",
       "entry;start;f|min 1 thread=a tid=7"},
      {"source lines",
       "a 7 1.0: c:\n\t1a min+0x1\n  /x.h:2 (inlined)\n\t1a f+0x1 (/a)\n  /a.c:9 (discriminator "
       "3)\n"
       "\t2b g (/a)\n  a[2b]\n\t3c main (/a)\n  ??:0\n",
       "main;g;f@/a.c:9|min@/x.h:2 1 thread=a tid=7"},
      {"no call graph",
       "              dd 7 1.0: 5 c:  401a f+0x1 (/a)\n  a.c:3\n  fourteen chars 8 2.0: 6 c:  402b "
       "g (/a)\n",
       "f@a.c:3 5 thread=dd tid=7, g 6 thread=fourteen chars tid=8"},
      {"perf's own messages and records",
       "Warning:\n[ perf record: Woken up 1 times ]\n# captured on: Thu\na 7 0.5: "
       "PERF_RECORD_COMM: a:7/7\na 7 1.0: c:\n" +
           frames,
       "main;f 1 thread=a tid=7"},
      {"a sample that is cut", "a 7 1.0: c:\n" + frames + "a 7 2.0: c:\n\t1a f (/a)\n\t2b ma",
       "main;f 1 thread=a tid=7", "cut short (at line 7)"},
      {"cut between two frames", "a 7 1.0: c:\n" + frames + "a 7 2.0: c:\n\t1a f (/bin/app)\n",
       "main;f 1 thread=a tid=7", "cut short (at line 6)"},
      {"cut after a header", "a 7 1.0: c:\n" + frames + "a 7 2.0: c:\n", "main;f 1 thread=a tid=7",
       "cut short"},
      {"cut within a name, with no objects", "a 7 1.0: c:\n\t2b main\n\na 7 2.0: c:\n\t2b ma",
       "main 1 thread=a tid=7", "cut short"},
      {"cut within a line's number",
       "a 7 1.0: c:\n\t2b f (/a)\n  a.c:12\n\na 7 2.0: c:\n\t2b f (/a)\n  a.c:1",
       "f@a.c:12 1 thread=a tid=7", "cut short"},
      {"cut before a source line",
       "a 7 1.0: c:\n\t2b f (/a)\n  a.c:12\n\na 7 2.0: c:\n\t3c g (/a)\n ",
       "f@a.c:12 1 thread=a tid=7", "cut short"},
      {"cut at a new function, where all stacks had one root",
       replaced(std::string(11, 'x'), "x", "a 7 1.0: c:\n" + frames) + "a 7 2.0: c:\n\t3c g (/a)\n",
       "main;f 11 thread=a tid=7", "cut short"},
      {"whole, but for the blank line",
       "a 7 1.0: c:\n" + frames + "a 7 2.0: c:\n\t3c start (/bin/app)",
       "main;f 1 thread=a tid=7, start 1 thread=a tid=7"},
      {"a header that is lost", "a 7 1.0: c:\n" + frames + frames, "main;f 1 thread=a tid=7",
       "no header above it (first at line 5)"},
  });

  const Profile profile = read_bytes(
                              "a 7 1700000000.123456789: 9 cpu-clock:\n"
                              "\t1 f (/a)\n  /usr/include/v.h:1\n\t2 f (/a)\n  "
                              "/usr/include/v.h:2\n\t3 f (/a)\n  /a.c:3\n\n"
                              "a 7 1700000000.123456791: 9 cpu-clock:\n\n")
                              .profile;
  CHECK(profile.samples.time == std::vector<std::int64_t>{0, 2});
  CHECK(profile.metrics.back().unit == "nanoseconds");
  REQUIRE(profile.symbols.functions.size() == 2);
  CHECK(profile.symbols.strings[profile.symbols.functions.back().file] == "/a.c");
}

TEST_CASE("Julia's tree text") {
  const auto tree = [](const std::string& rows) {
    return "Overhead ╎ [+additional indent] Count File:Line  Function\n=====\n" + rows +
           "Total snapshots: 5.\n";
  };
  check_cases({
      {"names lose their arguments",
       tree(" ╎5 /a.jl:1  f(x::Tuple{Int}; k)\n ╎ 3 @Base/b.jl:2; (::S{(1, 2)})(y)\n ╎ 1 REPL[2]:1 "
            " +\n"),
       "f@/a.jl:1 1, f@/a.jl:1;(::S{(1, 2)})@@Base/b.jl:2 3, f@/a.jl:1;+@REPL[2]:1 1"},
      {"deep rows",
       tree(" ╎    ╎5 a.jl:1  f\n ╎ +2 5 a.jl:2  g\n ╎ +3 2 a.jl:3  h\n ╎ +3 3 a.jl:4  i\n"),
       "f@a.jl:1;g@a.jl:2;h@a.jl:3 2, f@a.jl:1;g@a.jl:2;i@a.jl:4 3"},
      {"a caller is flagged only where its C callees work",
       tree(" ╎5 a.jl:1  f\n ╎ 2 gc.c:7  ijl_gc_collect\n ╎ 1 gf.c:8  ijl_apply_generic\n ╎  1 "
            "a.jl:2  g\n"),
       "f@a.jl:1 2, f@a.jl:1+dispatch;ijl_apply_generic@gf.c:8+c+dispatch;g@a.jl:2 1, "
       "f@a.jl:1+gc;ijl_gc_collect@gc.c:7+c+gc 2"},
      {"groups",
       tree("Thread 1 (default) Task 0x1 Total snapshots: 2.\n ╎2 a.jl:1  f\nThread 2 Task 0x2\n "
            "╎3 a.jl:1  f\n"),
       "f@a.jl:1 2 task=0x1 thread=1, f@a.jl:1 3 task=0x2 thread=2"},
      {"colours and links",
       tree("\x1b[90m \x1b[39m╎\x1b[90m5 \x1b[39m \x1b]8;;file://m\x1b\\a.jl:1\x1b]8;;\x1b\\  f\n"),
       "f@a.jl:1 5"},
      {"a narrow terminal", tree(" ╎5 …rc/lib/a.jl:1  f(x::In…\n"), "f@lib/a.jl:1 5",
       "terminal's width"},
  });
}

TEST_CASE("callgrind") {
  const std::string head = "events: Ir Dr\nfl=(1) a.c\nfn=(1) main\n";
  check_cases({
      {"calls are inclusive, and positions relative",
       head + "3 5\ncfi=(2) b.c\ncfn=(2) f\ncalls=2 +10\n+1 0x10\n* 1\nfl=(2)\nfn=(2)\n+6 16\n",
       "main@a.c:3 5, main@a.c:4 1, main@a.c:4;f@b.c:10 16"},
      {"costs at the end may be missing", head + "3 5\n4 1 7\n", "main@a.c:4 7", "", "Dr"},
      {"inlined code keeps its function", head + "fi=(2) x.h\n8 2\nfe=(1)\n3 1\n",
       "main@a.c:3 1, main@x.h:8 2"},
      {"a callee is shared in proportion",
       head + "cfn=f\ncalls=1 1\n1 30\ncfn=f\ncalls=1 1\n2 10\nfn=f\n7 32\n8 8\n",
       "main@a.c:1;f@a.c:7 24, main@a.c:1;f@a.c:8 6, main@a.c:2;f@a.c:7 8, main@a.c:2;f@a.c:8 2"},
      {"levels of recursion are one function",
       head + "1 1\ncfn=main'2\ncalls=1 1\n2 4\nfn=main'2\n1 4\ncfn=main'2\ncalls=9 1\n2 90\n",
       "main@a.c:1 1, main@a.c:2;main@a.c:1 4"},
      {"a function on a cycle keeps its total",
       head + "1 10\ncfn=g\ncalls=1 1\n2 6\nfn=g\ncfn=main\ncalls=1 1\n5 6\n",
       "main@a.c:1 4, main@a.c:2;g@a.c:5;main@a.c:1 6"},
      {"jumps define names", head + "jfn=(2) (below main)\njcnd=1/2 +3\n*\nfn=(2)\n1 4\n",
       "(below main)@a.c:1 4"},
      {"parts add up", head + "1 2 3\ntotals: 2 3\npart: 2\nevents: Dr\nfn=(1)\n1 4\n",
       "main@a.c:1 7", "", "Dr"},
      {"derived events", "event: S = Ir + 2 Dr : sum\n" + head + "1 2 3\n", "main@a.c:1 8", "",
       "S"},
      {"Xdebug's unit", "events: Time_(10ns)\nfl=a.php\nfn=f\n1 3\n", "f@a.php:1 30"},
      {"cut within a call", head + "1 2\ncfn=f\ncalls=1 1\n", "main@a.c:1 2",
       "a call is cut short"},
      {"wrong totals", head + "1 2\ntotals: 9\n", "main@a.c:1 2", "add up to 2, but line 5 says 9"},
  });
}

TEST_CASE("Valgrind's names follow the mode of demangling") {
  const auto [mode, name] = GENERATE(table<DemangleMode, std::string>({
      {DemangleMode::simple, "A::at"},
      {DemangleMode::templates, "int A<B>::at const"},
      {DemangleMode::full, "int A<B>::at(long) const"},
  }));
  Profile profile =
      read_bytes("creator: callgrind-3.19\nevents: Ir\nfn=int A<B>::at(long) const\n1 2\n").profile;
  demangle_functions(profile.symbols, mode);
  CHECK(stacks_of(profile) == name + ":1 2");
}

TEST_CASE("PerfView") {
  const auto source = [](const std::string& body) {
    return "<?xml version=\"1.0\"?>\n<StackWindow><StackSource>" + body +
           "</StackSource><Notes>&</Notes>";
  };
  check_cases({
      {"owners are labels, and tables come in any order",
       source(R"(<Samples><Sample StackID="0" Metric="0.5"/><Sample StackID="-1"/></Samples>
         <Stacks><Stack ID="0" CallerID="1" FrameID="2"/><Stack ID="1" CallerID="2" FrameID="1"/>
         <Stack ID="2" CallerID="-1" FrameID="0"/></Stacks>
         <Frames><Frame ID="0">Process64 shop (12) Args: a (b)</Frame><Frame ID="1">Thread (7) CPU=3ms (Finalizer)</Frame>
         <Frame ID="2">C:\bin\app!F&lt;T&gt;&#x1;()</Frame></Frames>)"),
       " 10/10, app!F<T> () 5/10 process=shop (12) thread=Finalizer tid=7"},
      {"stacks as text",
       source("<Samples><Sample Metric=\"2\">\n leaf\xe9\x02!\n root\n</Sample></Samples>"),
       "root;leaf\ufffd ! 2"},
      {"a decimal comma", source("<Sample>a</Sample><Sample Metric=\"1,5\">b</Sample>"), "a 1",
       "not a number (at line 2)"},
      {"cut short", "<StackSource><Sample>a</Sample>\n<Sample>b", "a 1", "cut short at line 2"},
      {"JSON",
       R"({"StackSource": {"Samples": [{"Stack": ["f", "main"], "Metric": "2.5", "Time": 1}, {"Stack": ["main"]}]}})",
       "main 10/10, main;f 25/10"},
  });
}

TEST_CASE("archives") {
  const std::string stacks = "a;b 12\n";
  std::string corrupt = zipped({{"a", stacks}});
  corrupt[corrupt.size() - 14] ^= 1;
  check_cases({
      {"folders and macOS's files are passed over",
       zipped({{"d/", ""}, {"__MACOSX/._a", "x"}, {"d/a", stacks}}), "a;b 12"},
      {"wrappers nest", zipped({{"a", gzipped(as_utf16("a;\U0001F525 1", true))}}),
       "a;\U0001F525 1"},
      {"a second file", zipped({{"a", stacks}, {"b", stacks}}), "a;b 12",
       "holds more files than \"a\""},
      {"a wrong checksum", corrupt, "a;b 12", "checksum"},
  });
  CHECK_THAT(error_of(zipped({{"a", std::string(5000, 'x')}}), {.inflated_size = 1000}),
             Catch::Contains("limit"));
}

TEST_CASE("what is not a profile is named, with the way out") {
  for (const auto& [input, message] : std::vector<std::pair<std::string, std::string>>{
           {"\n<!DOCTYPE HTML>\n<p>Error 404\n", "HTML page"},
           {"<?xml version=\"1.0\"?>\n<svg>\n<title>a;b 3\n", "SVG"},
           {"<!DOCTYPE html><html><canvas id='canvas'>", "-o collapsed"},
           {R"({"snapshot":{"meta":{}},"nodes":[1,2]})", "--heap-prof"},
           {"go 1.26 trace\0\0\0"s, "go tool trace"},
           {"Nettrace\x14\0\0\0"s, "dotnet-trace convert"},
           {"\177ELF\2\1\1", "a program"},
           {"MZ\x90\0\3\0\0\0"s, "a program"},
           {"PERFILE2h\0"s, "perf script"},
           {"goroutine 1 [running]:\nmain.main()\n", "debug=2"},
           {"\x28\xb5\x2f\xfd", "zstd -d"},
           {as_utf16("\x1f?\x08"), "PowerShell"},
           {as_utf16("main;f 1\n").substr(2), "byte-order mark"},
           {R"({"name": "app", "version": 1})", R"(its first keys are "name", "version")"},
           {"int main() {\n  int a = 1;\n  return a;\n}\n", "not a profile in a known format"},
           {"2026-01-01 12:00:01 INFO: served 200\n2026-01-01 12:00:02 INFO: served 404\n",
            "not a profile in a known format"},
           {" \n", "empty"},
       }) {
    CHECK_THAT(error_of(input), Catch::Contains(message));
  }
}

}  // namespace
}  // namespace emberline::test
