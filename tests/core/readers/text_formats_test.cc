#include <catch2/catch.hpp>

#include "core/symbols/demangle.h"
#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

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

}  // namespace
}  // namespace emberline::test
