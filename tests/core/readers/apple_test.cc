#include <catch2/catch.hpp>

#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

TEST_CASE("macOS's sample") {
  const std::string head = "Analysis of sampling My App (pid 7) every 1 millisecond\nCall graph:\n";
  const std::string tables = "\nSort by top of stack:\n        f  (in app)        9\n";
  const std::string labels = " process=My App (7) thread=io tid=5";
  check_dialect_cases({
      {"self is what the callees leave, and Swift's names stay whole",
       head + "    9 Thread_5: io\n    + 9 A::f(int)  (in app) + 1  [0x1]  a.cc:3\n" +
           "    +   4 closure #1 in B.g()  (in My (old) App) + 1,2,...  [0x1,0x2,...]  "
           "/<compiler-generated>:0\n" +
           tables,
       "A::f@a.cc:3 5" + labels + ", A::f@a.cc:3;closure #1 in B.g() 4" + labels},
      {"a thread without a name takes its queue's",
       head + "    2 Thread_5   DispatchQueue_1: io  (serial)\n      2 f  (in app) + 1  [0x1]\n" +
           tables,
       "f 2" + labels},
      {"a row whose callees may be cut off has no self cost",
       head +
           "    9 Thread_5: io\n      2 f  (in app) + 1  [0x1]\n      7 g  (in app) + 1  [0x1]\n",
       "f 2" + labels, "cut short"},
      {"a row that has lost its indentation does not end the tree silently",
       head + "    2 Thread_5: io\n    + 2 f  (in app) + 1  [0x1]\n+ g  (in app) + 1  [0x1]\n" +
           tables,
       "f 2" + labels, "count or its depth"},
      {"waiting in the kernel is a label",
       head + "    2 Thread_5: io\n      2 kevent  (in libsystem_kernel.dylib) + 1  [0x1]\n" +
           tables,
       "kevent 2 process=My App (7) state=waiting thread=io tid=5", "100% of its samples"},
      {"a callee cannot exceed its caller",
       head +
           "    2 Thread_5: io\n      2 f  (in app) + 1  [0x1]\n        3 g  (in app) + 1  "
           "[0x1]\n" +
           tables,
       "f 2" + labels, "count or its depth"},
  });
}

TEST_CASE("xctrace's export") {
  const auto table = [](const std::string& rows) {
    return "<?xml version='1.0'?>\n<trace-query-result><node><schema/>" + rows +
           "</node></trace-query-result>\n";
  };
  const std::string first =
      "<row><sample-time id='1'>5</sample-time><thread id='2' fmt='io (0x9) (app, pid: 7)'>"
      "<tid id='3'>9</tid><process id='4' fmt='app (7)'/></thread><thread-state "
      "id='5'>Running</thread-state>"
      "<weight id='6'>250</weight><backtrace id='7'><frame id='8' name='f&lt;A&gt;(_:)'><source "
      "line='3'>"
      "<path id='9'>/a.swift</path></source></frame><frame id='10' "
      "name='main'/></backtrace></row>\n";
  const std::string labels = " process=app (7) thread=io tid=9";
  const std::string next = "<row><sample-time id='11'>6</sample-time><thread ref='2'/>";
  check_dialect_cases({
      {"any element may be a reference",
       table(first + next +
             "<weight ref='6'/><backtrace id='12'><frame ref='10'/></backtrace></row>"),
       "main 250" + labels + ", main;f<A>(_:)@/a.swift:3 250" + labels},
      {"a waiting thread is not CPU time",
       table(first + next +
             "<thread-state id='12'>Blocked</thread-state><weight id='13'>40</weight><backtrace "
             "ref='7'/></row>"),
       "main;f<A>(_:)@/a.swift:3 40 process=app (7) state=blocked thread=io tid=9", "", "off_cpu"},
      {"a reference to nothing",
       table(first + next + "<weight ref='6'/><backtrace ref='99'/></row>"),
       "main;f<A>(_:)@/a.swift:3 250" + labels, "is missing"},
      {"a damaged row spoils only what refers to it",
       table(first + "<row><frame id='11'></row><row><weight id='12'>1</weight><backtrace><frame "
                     "ref='11'/></backtrace></row>"),
       "main;f<A>(_:)@/a.swift:3 250" + labels, "damaged"},
      {"two runs", table(first + "</node><node><schema/>"), "main;f<A>(_:)@/a.swift:3 250" + labels,
       "2 runs"},
      {"the CPU Profiler counts cycles",
       table("<row><cycle-weight id='1'>70</cycle-weight><backtrace id='2'><frame id='3' "
             "name='f'/></backtrace></row>"),
       "f 70", "", "cycles"},
  });
  CHECK_THAT(error_of(table("<row><sample-time id='1'>5</sample-time></row>")),
             Catch::Contains("time-profile"));
  for (const std::string tag : {"<a>", "<a b='/>'>", "<a><!--</a></a>-->"}) {
    std::string deep;
    for (int level = 0; level < 200'000; ++level) deep += tag;
    CHECK_THAT(error_of(table("<row>" + deep + "</row>")),
               Catch::Contains("elements with content"));
  }
}

}  // namespace
}  // namespace emberline::test
