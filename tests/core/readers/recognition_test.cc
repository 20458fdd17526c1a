#include <catch2/catch.hpp>

#include "core/load/load.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

using namespace std::string_literals;
using InputsAndAnswers = std::vector<std::pair<std::string, std::string>>;

TEST_CASE("what is not a profile is named, with the way out") {
  for (const auto& [input, message] : std::vector<std::pair<std::string, std::string>>{
           {"\n<!DOCTYPE HTML>\n<p>Error 404\n", "HTML page"},
           {"<?xml version=\"1.0\"?>\n<svg>\n<title>a;b 3\n", "SVG"},
           {"<!DOCTYPE html><html><canvas id='canvas'>", "-o collapsed"},
           {R"({"snapshot":{"meta":{}},"nodes":[1,2]})", "--heap-prof"},
           {"go 1.26 trace\0\0\0"s, "go tool trace"},
           {"Nettrace\0\0\0\0\7\0\0\0\0\0\0\0"s, "version 7"},
           {"BSJB\1\0\1\0#Pdb\0"s, "beside the .nettrace"},
           {"\4\b{\f:\fversion", "stackprof --json"},
           {"\177ELF\2\1\1", "a program"},
           {"MZ\x90\0\3\0\0\0"s, "a program"},
           {"PERFILE2h\0"s, "perf script"},
           {"goroutine 1 [running]:\nmain.main()\n", "debug=2"},
           {as_utf16("\x1f?\x08"), "PowerShell"},
           {as_utf16("main;f 1\n").substr(2), "byte-order mark"},
           {R"({"name": "app", "version": 1})", R"(its first keys are "name", "version")"},
           {"int main() {\n  int a = 1;\n  return a;\n}\n", "not a profile in a known format"},
           {"2026-01-01 12:00:01 INFO: served 200\n2026-01-01 12:00:02 INFO: served 404\n",
            "not a profile in a known format"},
           {"gmon\1\0\0\0"s, "gmon.out"},
           {"\0\0\1\0"s + std::string(0x44, '\1') + "\2\0\2\xc0\x78\1\0\0\0\0"s, "PerfView"},
           {"\n\x06\x12\x02\x08\x01\x50\x01\n\x04\x40\x05\x50\x01", "traceconv"},
           {"\n\x08\n\x02\n\x00\x12\x02\x12\x00\x12\x00"s, "OTLP"},
           {"MOJ\3\1austin\0"s, "mojo2austin"},
           {"MOJ\1\1map\0"s, "mojo2austin"},
           {"\x80\2cyappi\nYFuncStats\n", "type='callgrind'"},
       }) {
    CHECK_THAT(error_of(input), Catch::Contains(message));
  }
}

void check_refused_as_saved(const InputsAndAnswers& rows) {
  for (const auto& [input, message] : rows) {
    for (const std::string& saved : saved_forms_of(input)) {
      CAPTURE(saved);
      CHECK_THAT(error_of(saved), Catch::Contains(message));
    }
  }
}

TEST_CASE("other tools' texts are refused by name") {
  check_refused_as_saved({
      {"PeriodType: cpu nanoseconds\nSamples:\ncpu/nanoseconds\n   5   495223: 2 1 \n", "-proto"},
      {"# HELP up Whether it is.\n# TYPE up gauge\nup 1\nfds 95\n", "Prometheus"},
      {"Attaching 2 probes...\n\n@calls: 62\n", "bpftrace with no stacks"},
      {"CPU     ID    FUNCTION:NAME\n  1  608  :tick-10s\n", "DTrace with no stacks"},
      {"Date/Time:  2026-01-01\nSteps:  1000 (10ms sampling interval)\n", "spindump"},
      {"# tracer: nop\n  sh-7 [000] 1.000000: sched_switch: a\n", "ftrace"},
      {"<?xml version=\"1.0\"?>\n<trace-toc><run/></trace-toc>\n", "--xpath"},
      {"<!DOCTYPE html>\n<html><script>var pyinstrumentHTMLRenderer=1", "-r speedscope"},
      {"  _     ._   __/__   _ _  _  _ _/_   Recorded: 10:15:42  Samples:  7\n", "-r speedscope"},
      {"\tTue Mar  4 10:15 2025 Time and Allocation Profiling Report  (Final)\n", "ghcprof"},
      {"Function Stack,CPU Time:Self,Module\nTotal,0.0,[Unknown]\n", "collapse-vtune"},
      {"Level,Function Name,Number of Calls\n0,\"app.exe\",0\n", "collapse-vsprof"},
      {"Weight\tSelf Weight\tSymbol Names\n2 s  100.0%\t0 s\tmain\n", "from Instruments"},
      {"@ cycles [12 samples]\n\n50.00%  [6]  f @ /bin/app\n", "stackcollapse-pmc.pl"},
      {" Percent |\tSource code & Disassembly of app for cycles\n", "perf annotate"},
      {json("{'code':[{'name':'/bin/node','type':'SHARED_LIB'}],'ticks':[]}"), "--cpu-prof"},
      {json("{'recording':{'instrumentTypes':['timeline-record-type-script']}}"), "Safari"},
      {json("{'program':'app','cost_centres':[]}"), "GHC"},
      {json("{'duration':1,'root_frame':{}}"), "-r speedscope"},
      {json("{'names':['" + std::string(5000, 'n') + "'],'mappings':'AAAA'}"), "source map"},
  });
  const TempFolder folder;
  CHECK_THROWS_WITH(load({.sources = {folder.write("app.trace/form.template", "").parent_path()},
                          .options = {{{.run_tools = false}}}}),
                    Catch::Contains("xctrace export"));
}

TEST_CASE("a few lines that fit by chance do not make a profile") {
  const std::string unknown = "not a profile in a known format";
  const std::string deep = "a;b;c;d;e;f;g;h;i;j 1\n";
  const std::string log = "starting\nloading\nrunning\n";
  check_refused_as_saved({
      {"set -e\ncd build; sleep 1\nmake\n./app\n", unknown},
      {deep + log + deep, "most of its lines do not fit: skipped 3 records"},
      {"port: 80\nworkers: 4\n", unknown},
      {"1 2 3\n4 5 6\n", unknown},
      {"Debian GNU/Linux 12\n", unknown},
      {"Ubuntu 22.04\n", unknown},
      {"#label ::1/128   0\n#label ::/0      1\n", unknown},
      {"libz.so.1 zlib1g\n f@Base 1\n g@Base 2\n h@Base 2\n", unknown},
      {"Numbers:\n 10 through 19 defaults (hinting, etc)\n 20 through 29 options\n", unknown},
      {"Changes\n  add a flag (#12)\n", unknown},
      {"Changes\n\tadd the new flag here\n", unknown},
      {"worker 3 error: bad input\nworker 4 error: bad input\n", unknown},
      {"took 1.5: step: one\ntook 2.5: step: two\n", unknown},
      {"     5     495223: 2 1\n     7     892791: 3 1\n", unknown},
      {"a 7 1.0: c:\n\t1a f (/a)\n" + log, "most of its lines do not fit"},
  });
  check_cases({{"real stacks between logs", log + deep + deep + log, "a;b;c;d;e;f;g;h;i;j 2",
                "skipped 6 records"},
               {"stacks of one frame", "main 3\nparse 4\n", "main 3, parse 4"}});
}

TEST_CASE("stacks of one frame need names that are like a function's, or get a warning") {
  const auto ten = [](const std::string& line) { return replaced("xxxxxxxxxx", "x", line); };
  check_dialect_cases({
      {"one name", "main 1\n", "main 1"},
      {"a place", "f (a.py:1) 7.5\n", "f@a.py:1 75/10"},
      {"C++", "void a::f(int) const 2\n", "void a::f(int) const 2"},
      {"many places", ten("f (a.py:1) 7\n"), "f@a.py:1 70"},
      {"many counters", ten("nr_free_pages 7\n"), "nr_free_pages 70", "not a profile"},
      {"many spans", ten("Run Task 7\n"), "Run Task 70", "not a profile"},
      {"many fractions", ten("f 0.5\n"), "f 50/10", "not a profile"},
      {"one caller among them", ten("f 7\n") + "f;g 1\n", "f 70, f;g 1"},
  });
}

TEST_CASE("an empty profile is called empty") {
  check_refused_as_saved({
      {" \n", "empty"},
      {"# austin: 3.7.0\n# mode: wall\n\n# duration: 12\n", "empty profile"},
      {"# ========\n# captured on    : Tue Mar  4 10:15:42 2025\n# ========\n#\n", "empty profile"},
  });
}

TEST_CASE("the writer is named only if the file shows it") {
  for (const auto& [input, writer] : InputsAndAnswers{
           {"main;f 1\n", ""},
           {"main (a.py:1);f (a.py:2) 1\n", ""},
           {"thread (8);f (a.py:2) 1\n", "py-spy"},
           {"[main tid=8];a/B.run 1\n", "async-profiler"},
           {"tid:8;a.py:f:2 1\n", "Python's profiling.sampling"},
           {"ThreadId(1)-main; app::f:a.rs:2 1\n", "tracing-flame"},
           {"<main> - a.rb:9;run - a.rb:2 1\n", "rbspy"},
           {"# austin: 3.7.0\n# mode: cpu\nP7;T0:7;a.py:f:2 1\n", "Austin 3.7.0"},
           {"# perf version : 6.1.7\na 7 1.0: c:\n\t1a f (/a)\n", "perf 6.1.7"},
       }) {
    CAPTURE(input);
    CHECK(read_bytes(input).profile.metadata.writer == writer);
  }
}

}  // namespace
}  // namespace emberline::test
