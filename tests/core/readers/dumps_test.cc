#include <catch2/catch.hpp>

#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

TEST_CASE("bpftrace's maps") {
  check_dialect_cases({
      {"the kernel's stack is on top, and other keys are labels",
       "Attaching 1 probe...\n@[\n    read_zero+4\n, \n    f(int, char)+13\n    main+5\n, app, 7]: "
       "3\n",
       "main;f;read_zero 3 key2=7 key=app"},
      {"an entry with empty stacks counts, wherever it stands",
       "@[, , a]: 1\n@[, \n\t4012 main+5 (/bin/my app)\n, a]: 2\n@n[a]: 9\n",
       " 1 key=a, main 2 key=a"},
      {"a map is a metric", "@a[\n    f+1\n]: 1\n@b[\n    g+1\n]: 2\n", "g 2", "", "@b"},
      {"a histogram has no one value", "@h[\n    f+1\n]: \n[1, 2)  3 |@@@|\n@[\n    g+1\n]: 2\n",
       "g 2", "not a count or a sum"},
      {"a map that is printed again", "@[\n    f+1\n]: 5\n@[\n    f+1\n]: 2\n", "f 7",
       "several times"},
      {"the stacks in the other order", "@[\n    main+1\n, \n    entry_SYSCALL_64+9\n]: 1\n",
       "entry_SYSCALL_64;main 1", "`kstack` before `ustack`"},
      {"cut short", "@[\n    f+1\n]: 5\n@[\n    g+1\n", "f 5", "no value"},
      {"JSON",
       json("{'type': 'attached_probes', 'data': {'probes': 2}}\n"
            "{'type': 'map', 'data': {'@': {'\\n    f+1\\n    main+2\\n,app': 4}}}\n"
            "{'type': 'map', 'data': {'@calls': 12}}\n"
            "{'type': 'map', 'data': {'@': {'\\n    main+2\\n,app': 5}}}\n"),
       "main 5 key=app, main;f 4 key=app"},
  });
}

TEST_CASE("DTrace's aggregations") {
  const std::string in(14, ' ');
  check_dialect_cases({
      {"only a number ends an entry",
       "CPU  ID  FUNCTION:NAME\n  1  608  :tick-10s\n\n  app\n" + in + "unix`trap+0x7\n\n" + in +
           "app`A::f(int)+0x1\n" + in + "app`main\n                3\n",
       "main;A::f;trap 3 key=app"},
      {"a pid is a key", "     4187\n" + in + "app`main+0x1\n                3\n",
       "main 3 key=4187"},
      {"Java's frames have no module", in + "shop/Cart.add\n" + in + "app`main\n    2\n",
       "main;shop/Cart.add 2"},
      {"an aggregation without stacks is skipped",
       "  sshd" + std::string(61, ' ') + "12\n" + in + "app`main\n    2\n", "main 2"},
      {"a histogram has no one value",
       in + "app`f\n   value  ---- Distribution ---- count\n   1 |@@  4\n" + in + "app`g\n    2\n",
       "g 2", "histogram"},
      {"cut short", in + "app`f\n    2\n" + in + "app`g\n", "f 2", "no value"},
  });
}

TEST_CASE("Java's thread dumps") {
  const auto dumps = [](const std::string& threads) {
    std::string text;
    for (int i = 0; i < 5; ++i)
      text += "Full thread dump OpenJDK:\n\n" + threads +
              "JNI global refs: 5\n\tat log.Trace.of(Trace.java:1)\n";
    return text;
  };
  check_dialect_cases({
      {"states, locks and quotes",
       dumps("\"a \"b\"\" #1 nid=0x10 waiting\n   java.lang.Thread.State: BLOCKED (on object "
             "monitor)\n"
             "\tat p.A.f(B.kt:3)\n\t- waiting to lock <0x1> (a p.Lock)\n\"VM Thread\" nid=0x11\n"),
       "p.A.f@p/B.kt:3 5 state=blocked thread=a \"b\" tid=16 waits_for=p.Lock"},
      {"modules and lambdas",
       dumps("\"t\" nid=7\n\tat p.A$$Lambda$1/0x00007f.run(Unknown Source)\n"
             "\tat java.base@21/j.T.go(T.java:2)\n\tat j.T.run(java.base@21/T.java:8)\n"),
       "j.T.run@j/T.java:8;j.T.go@j/T.java:2;p.A$$Lambda$1.run@p/A.java 5 thread=t tid=7"},
      {"a virtual thread runs on top of its carrier",
       dumps(
           "\"t\"\n\tat j.C.run(C.java:1)\n   Mounted virtual thread #21\n\tat p.A.f(A.java:2)\n"),
       "j.C.run@j/C.java:1;p.A.f@p/A.java:2 5 thread=t"},
      {"a log that starts within a dump",
       "\"t\" tid=0x1 nid=7\n\tat p.A.f(A.java:2)\nJNI global refs: 1\n" + dumps(""),
       "p.A.f@p/A.java:2 1 thread=t tid=7"},
      {"a deadlock is named, and its stacks count once",
       dumps("\"a\"\n\tat p.A.f(A.java:2)\n") +
           "Found one Java-level deadlock:\n\"a\":\n  which is held by \"b\"\n\"b\":\n  which is "
           "held by \"a\"\n\"a\":\n\tat p.A.f(A.java:2)\n",
       "p.A.f@p/A.java:2 5 thread=a", "deadlock, in the threads"},
      {"one dump", "Full thread dump X:\n\"t\"\n\tat p.A.f(A.java:2)\nJNI global refs: 1\n",
       "p.A.f@p/A.java:2 1 thread=t", "one moment"},
      {"a thread that is cut short is left out",
       dumps("\"t\"\n\tat p.A.f(A.java:2)\n") +
           "Full thread dump X:\n\"t\"\n\tat p.A.g(A.java:9)\n",
       "p.A.f@p/A.java:2 5 thread=t", "cut short"},
  });
}

}  // namespace
}  // namespace emberline::test
