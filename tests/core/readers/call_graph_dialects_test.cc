#include <catch2/catch.hpp>

#include "core/model/metrics.h"
#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

struct DialectCase {
  std::string writer;
  std::string text;
  LineQuality quality;
  std::string unit;
  std::string stacks;
};

TEST_CASE("each writer's callgrind files are read in its dialect, however they were saved") {
  using enum LineQuality;
  const std::string php =
      "fl=(1) php:internal\nfn=(1) php::range\n15 2\nfl=(2) a.php\nfn=(2) f\n3 5\ncfl=(1)\n"
      "cfn=(1)\ncalls=1 0 0\n15 2\nsummary: 7\n";
  const std::string xdebug = "creator: xdebug 3.2.0 (PHP 8.2)\nevents: Time_(10ns)\n" + php;
  const std::string appended = "==== NEW PROFILING FILE ==========\n" + xdebug;
  const std::vector<DialectCase> cases{
      {"Xdebug", xdebug, function_start, "nanoseconds", "f@a.php:15;php::range 20, f@a.php:3 50"},
      {"Xdebug", appended + appended, function_start, "nanoseconds",
       "f@a.php:15;php::range 40, f@a.php:3 100"},
      {"Xdebug", "creator: xdebug 2.9.8\nevents: Time Memory\n" + php, function_start,
       "nanoseconds", "f@a.php:15;php::range 2000, f@a.php:3 5000"},
      {"yappi",
       "creator: yappi\nevents: Ticks\nfl=(1) my a.py\nfl=(2) my a.py\nfl=(3) b.py\n"
       "fn=(1) f my a.py:3\nfn=(2) f my a.py:9\nfn=(3) g b.py:1\n"
       "fl=(1)\nfn=(1)\n3 1\ncfl=(2)\ncfn=(2)\ncalls=1 0\n0 2\nfl=(2)\nfn=(2)\n9 2\n"
       "fl=(3)\nfn=(3)\n1 4\n",
       function_start, "nanoseconds",
       "f:3@my a.py:3 1000, f:3@my a.py:3;f:9@my a.py:9 2000, g@b.py:1 4000"},
      {"pyprof2calltree",
       "event: ns : Nanoseconds\nevents: ns\nsummary: 3\nfl=a.py\nfn=f\n4 1\ncfl=~\ncfn=<len>\n"
       "calls=1 0\n4 2\nfl=~\nfn=<len>\n0 2\n",
       function_start, "nanoseconds", "f@a.py:4 1, f@a.py:4;<len> 2"},
      {"Valgrind xtree",
       "creator: xtree-1\nevent: curB : currently allocated Bytes\nevents: curB\nfl=a.cc\n"
       "fn=f(int)\n4 64\nfl=UnknownFile???\nfn=g\n0 8\ntotals: 72\n",
       exact, "bytes", "f@a.cc:4 64, g 8"},
      {"Cachegrind", "desc: I1 cache: 32768 B\nevents: Ir\nfl=a.c\nfn=f\n4 6\nsummary: 6\n", exact,
       "count", "f@a.c:4 6"},
      {"stackprof",
       "creator: stackprof\nevents: Instructions\nfl=a.rb\nfn=f\n4 1\ncfl=a.rb\ncfn=g\ncalls=2 3\n"
       "8 2\nfn=g\n9 2\n",
       self_only, "count", "f@a.rb:4 1, f@a.rb;g@a.rb:9 2"},
      {"ruby-prof", "events: wall_time\nfl=a.rb\nfn=f\n4 1\n", function_start, "nanoseconds",
       "f@a.rb:4 1000"},
      {"Emberline",
       "creator: Emberline\nevent: w : w (bytes/10)\nevents: w\nfn=f\n1 15\ntotals: 15\n", exact,
       "bytes", "f:1 15/10"},
      {"other 1.0", "creator: other 1.0\nevents: wall_time\nfn=f\n4 1\n", exact, "count", "f:4 1"},
      {"", "events: Ticks\nfn=f a.py:4\n4 1\n", exact, "count", "f a.py:4:4 1"},
  };
  for (const DialectCase& row : cases) {
    const std::string windows = replaced(row.text, "\n", "\r\n");
    for (const std::string& saved : {row.text, windows, "\ufeff" + row.text, as_utf16(windows),
                                     "\n \n" + replaced(row.text, "\n", "\n\n")}) {
      CAPTURE(saved);
      const auto [profile, warnings] = read_bytes(saved);
      CHECK(profile.metadata.writer == row.writer);
      CHECK(profile.metadata.line_quality == row.quality);
      CHECK(profile.metrics[default_metric(profile)].unit == row.unit);
      CHECK(stacks_of(profile) == row.stacks);
      CHECK(warnings.empty());
    }
  }
  CHECK_THAT(read_bytes(xdebug.substr(0, xdebug.find("summary"))).warnings,
             Catch::Contains("its `summary:` line is missing"));
}

TEST_CASE("a callgrind event has a unit only if the file states one") {
  const auto [header, metric, unit, value] =
      GENERATE(table<std::string, std::string, std::string, int>({
          {"event: T : sysTime (elapsed ms)\nevents: T", "T", "nanoseconds", 2'000'000},
          {"events: T\nevent: T : Time in Microseconds", "T", "nanoseconds", 2000},
          {"event: DB : lost Bytes (direct plus indirect)\nevents: DB", "DB", "bytes", 2},
          {"events: Milliseconds", "Milliseconds", "nanoseconds", 2'000'000},
          {"event: K : currently allocated Blocks\nevents: K", "K", "count", 2},
          {"event: R : Requests per second\nevents: R", "R", "count", 2},
          {"event: B : Misses of cache B\nevents: B", "B", "count", 2},
          {"event: S = a(us) + 2 b(ns)\nevents: a(us) b(ns)", "S", "nanoseconds", 2006},
          {"event: S = a(us) + 2 Ir\nevents: a(us) Ir", "S", "count", 8},
      }));
  CAPTURE(header);
  const Profile profile = read_bytes(header + "\nfn=f\n1 2 3\n").profile;
  CHECK(profile.metrics[find_metric(profile, metric)].unit == unit);
  CHECK(stacks_of(profile, metric) == "f:1 " + std::to_string(value));
}

TEST_CASE("no derived event of callgrind is lost without a word") {
  const auto file = [](int derived) {
    std::string text;
    for (int i = 1; i <= derived; ++i)
      text += "event: S" + std::to_string(i) + " = " + std::to_string(i) + " Ir\n";
    return text + "events: Ir\nfn=f\n1 2\n";
  };
  std::string long_sum = "event: S = Ir";
  for (int i = 1; i < 400; ++i) long_sum += " + Ir";
  check_cases({
      {"many events", file(150), "f:1 300", "", "S150"},
      {"parts repeat them", file(600) + file(600), "f:1 2400", "", "S600"},
      {"a long sum", long_sum + "\n" + file(0), "f:1 800", "", "S"},
      {"an unknown term", "event: S = Ir + Dr\n" + file(0), "f:1 2", "includes \"Dr\"", "S"},
  });
  CHECK_THAT(error_of(file(1001)), Catch::Contains("more than 1,000"));
}

TEST_CASE("an empty call graph is called empty, and other text is not taken for one") {
  using namespace std::string_literals;
  const std::string empty = GENERATE(
      "version: 1\ncreator: callgrind-3.10.0\nevents: Ir\nsummary: 0\n\ntotals: 0\n"s,
      "# callgrind format\nevents: Ir\n"s, "version: 1\ncreator: yappi\n\nevents: Ticks\n"s,
      "event: ns : Nanoseconds\nevents: ns\nsummary: 0\n"s, "events: Ir\nfn=f\n1 0\n"s, "\xfb\x30"s,
      "{)\1z\x0b__sampled__T0"s);
  CHECK_THAT(error_of(empty), Catch::Contains("empty") && Catch::Contains("no samples"));
  CHECK_THAT(error_of("events: push\nfn=handler\n1 2\nsome\nother\nkind\nof text\n"),
             Catch::Contains("most of its lines"));
}

/// These write Python's `marshal` format.
std::string marshal_integer(int number) { return "i" + bytes_of_number(number); }
std::string marshal_key(const std::string& name, int line) {
  return ")\3z\4a.py" + marshal_integer(line) + "z" + static_cast<char>(name.size()) + name;
}
std::string marshal_stats(int first, int second, double self, double total,
                          const std::string& callers = "") {
  return ")\5" + marshal_integer(first) + marshal_integer(second) + "g" + bytes_of_number(self) +
         "g" + bytes_of_number(total) + "{" + callers + "0";
}

TEST_CASE("the pstats of Python's sampler have an entry for each line") {
  const std::string caller = marshal_key("main", 9);
  const std::string entries =
      marshal_key("f", 2) + marshal_stats(3, 3, 0.003, 0.003, caller + marshal_integer(3)) +
      marshal_key("f", 3) + marshal_stats(1, 1, 0.001, 0.001, caller + marshal_integer(1)) +
      caller + marshal_stats(0, 4, 0, 0.004);
  const std::string mark = ")\1z\x0b__sampled__T";
  // `pstats` drops the mark when it saves the file again.
  const auto [profile, warnings] =
      read_bytes("{" + GENERATE_COPY(entries + mark, mark + entries, entries) + "0");
  CHECK(stacks_of(profile) == "main@a.py:9;f@a.py:2 3000000, main@a.py:9;f@a.py:3 1000000");
  CHECK(stacks_of(profile, "samples") == "main@a.py:9;f@a.py:2 3, main@a.py:9;f@a.py:3 1");
  CHECK(stacks_of(profile, "calls") == "no such metric");
  CHECK(profile.metadata.line_quality == LineQuality::exact);
  CHECK(profile.metadata.writer == "profiling.sampling");
  CHECK(warnings.empty());
}

TEST_CASE("pyinstrument's pstats count no calls") {
  const Profile profile =
      read_bytes("{" + marshal_key("f", 2) + marshal_stats(-1, -1, 0.5, 0.5) + "0").profile;
  CHECK(stacks_of(profile) == "f@a.py:2 500000000");
  CHECK(stacks_of(profile, "calls") == "no such metric");
  CHECK(profile.metadata.writer == "pyinstrument");
}

TEST_CASE("a recursive function has all its calls, in whichever order pstats has the counts") {
  const Profile yappi =
      read_bytes("{" + marshal_key("f", 2) + marshal_stats(30, 6, 1, 1) + "0").profile;
  CHECK(stacks_of(yappi, "calls") == "f@a.py:2 30");
  CHECK(yappi.metadata.writer == "yappi");
  CHECK(yappi.metadata.line_quality == LineQuality::function_start);
  const Profile other =
      read_bytes("{" + marshal_key("f", 2) + marshal_stats(6, 30, 1, 1) + "0").profile;
  CHECK(stacks_of(other, "calls") == "f@a.py:2 30");
  CHECK(other.metadata.writer.empty());
}

}  // namespace
}  // namespace emberline::test
