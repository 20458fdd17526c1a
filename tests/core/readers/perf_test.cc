#include <catch2/catch.hpp>

#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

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

TEST_CASE("perf script's events") {
  const auto sample = [](const std::string& period_and_event, const std::string& function) {
    return "a 7 1.000000: " + period_and_event + ":\n\t1a " + function + " (/a)\n\n";
  };
  const std::string owner = " thread=a tid=7";
  const std::string hybrid = sample("30 cpu_atom/cycles/P", "f") +
                             sample("50 cpu_core/cycles/P", "f") +
                             sample("9 cpu_core/instructions/P", "g");
  check_dialect_cases({
      {"kinds of core are summed", hybrid, "f 80" + owner},
      {"under the event's own name", hybrid, "f 80" + owner, "", "cycles:P"},
      {"and counted together", hybrid, "f 2" + owner, "", "samples"},
      {"each keeps a metric", hybrid, "f 30" + owner, "", "cpu_atom/cycles/P"},
      {"Arm's kinds of core",
       sample("1 armv8_cortex_a53/cycles/", "f") + sample("2 armv8_cortex_a72/cycles/", "f"),
       "f 3" + owner, "", "cycles"},
      {"raw events stay apart",
       sample("1 cpu_atom/event=0xc4/", "f") + sample("2 cpu_core/event=0xc4/", "f"),
       "f 1" + owner},
      {"a tracepoint with no frames",
       "a 7 [0] 1.000000: workqueue:activate: work ffff888100e4c0a8\n", " 1" + owner,
       "perf record -g"},
  });
  CHECK(read_bytes(sample("900 sched:sched_stat_runtime", "f")).profile.metrics.back().unit ==
        "nanoseconds");
}

TEST_CASE("perf script's other fields are no part of a frame") {
  const std::string frame = "     55d0c0001f2c f+0x2c (/bin/a)";
  const std::string header = "               a     7   1.000000:          5 c: ";
  const std::string before = GENERATE("", "    7f20c8040010 [unknown] (//anon)", "               0",
                                      "  call                 ",
                                      "    7f20c8040010 table+0x8 (/bin/a)      1e05080021 |OP "
                                      "N/A|LVL L1 hit|BLK  N/A              31",
                                      "comm=a pid=7 runtime=5 [ns]");
  const std::string after =
      GENERATE("", " insn: 48 01 c2", " ilen: 2 insn: 75 f4",
               " ABI:2    AX:0x50    SP:0x7ffe4c104ea8 ", " =>     55d0c0001000 g+0x0 (/bin/a)",
               " N/A 4K", "       1234ab000", " 0x55d0c0001f08/0x55d0c0001000/P/-/-/0 ");
  const std::string line = header + before + frame + after + "\n";
  const std::string graph =
      "a 7 1.000000: 5 c: " + before + "\n\t            1f2c f+0x2c (/bin/a)\n" + after + "\n";
  CAPTURE(line);
  check_dialect_cases({{"no call graph", line + line, "f 10 thread=a tid=7"},
                       {"a call graph", graph + graph, "f 10 thread=a tid=7"}});
}

TEST_CASE("the instructions of perf script's +brstackinsn are no frames") {
  const std::string listing =
      "\tg+12:\n"
      "\t000055d0c0001008\tinsn: 75 f4                   \t# PRED 3 cycles [3]\n"
      "\tadd:\ta.c:3\n"
      "\t000055d0c0001f28\tinsn: 48 01 c2\n"
      "\tmismatch of LBR data and executable\n"
      "\t... not reaching sample ...\n\n";
  const std::string flat = "       a 7 1.000000: 5 c:      55d0c0001f2c f+0x2c (/a)\n" + listing;
  const std::string graph = "a 7 1.000000: 5 c:\n\t1f2c f (/a)\n\t1100 main (/a)\n\n" + listing;
  check_dialect_cases({{"no call graph", flat + flat, "f 10 thread=a tid=7"},
                       {"a call graph", graph + graph, "main;f 10 thread=a tid=7"}});
}

TEST_CASE("perf script's odd lines") {
  const std::string frame = "\t1a f (/a)\n\n";
  const std::string jit = " (/tmp/perf-7.map)\n";
  check_dialect_cases({
      {"fields after a source line",
       "       a 7 1.000000: 5 c:      55d0c0001f2c f+0x2c (/a)\n  a.c:3 insn: 48 83\n",
       "f@a.c:3 5 thread=a tid=7"},
      {"fields after a frame with no object",
       "       a 7 1.000000: 5 c:      55d0c0001f2c f+0x2c N/A 4K\n", "f 5 thread=a tid=7"},
      {"the kernel's address after a data address",
       "       a 7 1.000000: 5 c: ffff888100e4c0a8 ffffffff81000010 f+0x2c ([kernel.kallsyms])\n",
       "f 5 thread=a tid=7"},
      {"the end of a round", "a 7 1.000000: 5 c:\n" + frame + "PERF_RECORD_FINISHED_ROUND\n",
       "f 5 thread=a tid=7"},
      {"the time of day", "a 7 2025-03-04 10:15:42.118000 1.000000: 5 c:\n" + frame,
       "f 5 thread=a tid=7"},
      {"a thread's name like a comment",
       "# cmdline : perf record -p 5 x: y\n#2 mixer 7 1.000000: 5 c:\n" + frame,
       "f 5 thread=#2 mixer tid=7"},
      {"a thread's name like a time", "step 1.5: io 7 2.000000: 5 c:\n" + frame,
       "f 5 thread=step 1.5: io tid=7"},
      {"Java's inlined calls", "a 7 1.0: c:\n\t1 Lshop/Cart;::add->Lshop/Item;::cost+0x1" + jit,
       "shop.Cart.add@shop/Cart.java|shop.Item.cost@shop/Item.java 1 thread=a tid=7"},
      {"Node's namesakes and top level",
       "a 7 1.0: c:\n\t1 JS:*f /a.js:3:1" + jit + "\t2 JS:~f /a.js:9:1" + jit +
           "\t3 Script:~ file:///a.js:1:1" + jit,
       "(anonymous):1@/a.js;f:9@/a.js;f:3@/a.js 1 thread=a tid=7"},
  });
}

TEST_CASE("a function that perf prints with lines of several files gets its own file") {
  using Places = std::vector<std::string>;
  const auto [name, places, file] = GENERATE(table<std::string, Places, std::string>({
      {"render", {"/scene.hpp:19", "/scene.hpp:19", "/main.cpp:48"}, "/main.cpp"},
      {"each<main::{lambda}>", {"/pool.hpp:4", "/pool.hpp:4", "/main.cpp:9"}, "/pool.hpp"},
      {"step", {"/main.rs:0", "/main.rs:0", "/world.rs:32"}, "/world.rs"},
  }));
  std::string text;
  for (const std::string& place : places)
    text.append("a 7 1.0: c:\n\t1 ").append(name).append(" (/a)\n  ").append(place).append("\n\n");
  const Symbols symbols = read_bytes(text).profile.symbols;
  REQUIRE(symbols.functions.size() == 2);
  CHECK(symbols.strings[symbols.functions.back().file] == file);
}

}  // namespace
}  // namespace emberline::test
