#include <catch2/catch.hpp>

#include "core/model/metrics.h"
#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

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
      {"two columns are before and after", "a;b 5 2\na;c 0 1.5\n",
       "a;b 20/10, a;b -50/10 pprof::base=true, a;c 15/10"},
      {"a name can start with #", "# comment 3\n#5;a 1\n", "#5;a 1"},
      {"old Mac line ends", "a;b 1\ra;c 2\r", "a;b 1, a;c 2"},
      {"files joined with their marks", "\ufeffa;b 1\n\ufeffa;b 1\n", "a;b 2"},
      {"names that are not UTF-8", "a;caf\xe9 1\n", "a;caf\ufffd 1"},
      {"a log line that ends in a number",
       "Listening on port 8080\na;b 1\na;c 2\npy-spy> Errors: 3\n", "a;b 1, a;c 2", "log message"},
      {"a name that reads like one", "Isolated Web Co 2\nIsolated Web Co;f 1\n",
       "Isolated Web Co 2, Isolated Web Co;f 1"},
      {"cut within a name", "a;b 1\na;c", "a;b 1", "no count at its end"},
      {"cut after a name that ends in a number", "a;worker 1;b 2\na;worker 1", "a;worker 1;b 2",
       "cut short (at line 2)"},
      {"cut within such a name", "a;worker 12 2\na;worker 1", "a;worker 12 2", "cut short"},
      {"cut within parameters", "a;b 2\na;f(int, 3", "a;b 2", "cut short"},
      {"UTF-16 cut within a character", as_utf16("a;b 1\na;c 23").substr(0, 25), "a;b 1",
       "within a character"},
      {"a damaged line", "a;b 1\na;c -2\na;d 1,5\na;e 2\n", "a;b 1, a;e 2",
       "2 records: no count at its end (first at line 2)"},
  });
  const Profile diff = read_bytes("a;b 5 2\n").profile;
  CHECK(diff.samples.before == std::vector<std::vector<std::int64_t>>{{5, 0}});
}

TEST_CASE("a folded comparison's percentages are of its first column") {
  CHECK(metric_total(read_bytes("a;b 151 180\na;c 121 87\n").profile, 0) == 272);
  CHECK(metric_total(read_bytes("thread (1);b 5 9\nthread (2);b 2 1\n").profile, 0) == 7);
}

TEST_CASE("folded stacks in each writer's dialect") {
  check_dialect_cases({
      {"Python's sampler", "tid:7;pytest:main:3;a.py:f:12 4\ntid:7;pytest:main:3;<GC> 1\n",
       "main@pytest:3;<GC> 1 thread=7 tid=7, main@pytest:3;f@a.py:12 4 thread=7 tid=7"},
      {"tracing-flame", "all-threads; app::run:src/a.rs:15; app::f:src/a.rs:24 70\n",
       "app::run@src/a.rs:15;app::f@src/a.rs:24 70", "", "wall"},
      {"Node's namesakes", "m;JS:*f /a.js:3:1 1\nm;JS:~f /a.js:9:1 2\nm;JS:*f /a.js:9:1 4\n",
       "m;f:3@/a.js 1, m;f:9@/a.js 6"},
      {"namesakes in minified code", "JS:* /a.js:1:5;JS:* /a.js:1:70;JS:*g /a.js:1:90 1\n",
       "(anonymous):1:5@/a.js;(anonymous):1:70@/a.js;g@/a.js 1"},
  });
}

TEST_CASE("a semicolon within a name separates no folded frames") {
  const auto [stack, frames] = GENERATE(table<std::string, std::size_t>({
      {"m;f::<[u8; 4]>;g", 3},
      {"<[[u8; 2]; 3] as T<[i8;1]>>::f", 1},
      {"<[u8; size_of::<[T]>()]>::f;g", 2},
      {"java;Lshop/Cart;::add;LMain;.run", 3},
      {"Lshop/Cart;::add(Lshop/Item;[Ljava/lang/String;I)V;read", 2},
      {"m;[unknown;read_[k];[app]", 4},
      {"m;alloc;[B;f_[j]", 4},
      {"List;::f;Lshop/Cart;read", 4},
      {"m;f(int;Bar", 3},
  }));
  CAPTURE(stack);
  const Profile profile = read_bytes(stack + " 1\nx;y 0\n").profile;
  // Both tables also have their blank entry, and `x` and `y`.
  CHECK(profile.stacks.caller.size() - 3 == frames);
  CHECK(profile.symbols.functions.size() - 3 == frames);
}

TEST_CASE("py-spy's --function is known by its modules, which all start on line 1") {
  const auto quality = [](const std::string& text) {
    return read_bytes(text).profile.metadata.line_quality;
  };
  const std::string calls = ";a (a.py:3);b (a.py:7);c (a.py:11);d (a.py:15) 2\n";
  const std::string starts = "<module> (a.py:1)" + calls;
  CHECK(quality(starts) == LineQuality::function_start);
  CHECK(quality(starts + "<module> (a.py:20)" + calls) == LineQuality::exact);
  CHECK(quality(starts + "<module> (a.py:1);a (a.py:4) 1\n") == LineQuality::exact);
  CHECK(quality("<module> (<string>:1)" + calls) == LineQuality::exact);
  CHECK(quality("<module> (a.py:1);a (a.py:3) 2\n") == LineQuality::exact);
}

TEST_CASE("Austin 1 and 2") {
  const std::string stack = "main@/a b.py:14;f@<frozen os>:3 ";
  const std::string frames = ";main (/a b.py);L14;f (<frozen os>);L3 ";
  const std::string thread = " thread=7f3a tid=7f3a";
  const std::string owners = " process=7" + thread;
  const std::string full = "P7;T7f3a" + frames + "80 4096 0\nP7;T7f3a" + frames + "20 0 -8192\n";
  const std::string no_unit = "microseconds or bytes";
  check_dialect_cases({
      {"a line is no frame", "P7;T7f3a" + frames + "80\n", stack + "80" + owners, no_unit},
      {"--alt-format", "P7;T7f3a;main (/a b.py:14);f (<frozen os>:3) 80\n", stack + "80" + owners,
       no_unit},
      {"--full shows time", full, stack + "100000" + owners},
      {"and growth", full, stack + "4096" + owners, "", "rss_growth"},
      {"and release", full, stack + "8192" + owners, "", "rss_release"},
      {"Austin 1", "Thread 7f3a" + frames + "80\n", stack + "80" + thread, no_unit},
      {"with --children", "Process 7;Thread 7f3a" + frames + "80 0 0\n", stack + "80000" + owners},
      {"another profiler's thread", "Thread 7f3a;main 80\n", "Thread 7f3a;main 80"},
  });
}

TEST_CASE("Austin") {
  const auto file = [](const std::string& mode, const std::string& first,
                       const std::string& second) {
    return "# austin: 3.7.0\n# interval: 100\n# mode: " + mode +
           "\n\nP7;T0:8;app:main:3;/a b.py:f:5 " + first + "\nP7;T0:8;app:main:4 " + second +
           "\n\n# duration: 900\n";
  };
  const auto deep = [](const std::string& value) {
    return "main@app:3;f@/a b.py:5 " + value + " process=7 thread=8 tid=8";
  };
  const auto flat = [](const std::string& value) {
    return "main@app:4 " + value + " process=7 thread=8 tid=8";
  };
  const std::string full = file("full", "120,0,4096", "80,1,-8192");
  check_dialect_cases({
      {"wall", file("wall", "120", "80"), deep("120000") + ", " + flat("80000"), "", "wall"},
      {"cpu", file("cpu", "120", "0"), deep("120000"), "", "cpu"},
      {"memory", file("memory", "4096", "-8192"), deep("4096")},
      {"full shows wall time first", full, deep("120000") + ", " + flat("80000")},
      {"idle time is no CPU time", full, deep("120000"), "", "cpu"},
      {"memory that is given back", full, flat("8192"), "", "rss_release"},
      {"a damaged value", file("wall", "120", "-1"), deep("120000"), "skipped 1 record"},
      {"no header", "P7;T0:8;app:main:4 80\n", flat("80"), "microseconds or bytes"},
      {"no footer", "# austin: 3.7.0\n# mode: cpu\nP7;T0:8;app:main:4 80\n", flat("80000"),
       "cut short"},
      {"functions that only look like its owners", "P1;T2;f 3\n", "P1;T2;f 3"},
  });
  const Profile profile = read_bytes(full).profile;
  CHECK(profile.metrics[0].unit == "nanoseconds");
  CHECK(profile.metadata.duration_nanos == 900'000);
}

}  // namespace
}  // namespace emberline::test
