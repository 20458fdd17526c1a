#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

// What each program that writes a JSON format means by it. json_formats_test.cc has the formats.
namespace emberline::test {
namespace {

/// Checks each case as it is and as Windows saves it: with a byte-order mark, CR LF and blank
/// lines. The inputs are written with single quotes.
void check_json_cases(std::vector<ReadCase> cases) {
  for (ReadCase& row : cases) row.input = json(row.input);
  check_cases(cases);
  for (ReadCase& row : cases) row.input = "\ufeff\r\n" + replaced(row.input, "},", "},\r\n\r\n");
  check_cases(cases);
}

Metadata metadata_of_json(std::string_view text) { return read_bytes(json(text)).profile.metadata; }

/// The nodes of a V8 profile in which the root calls `f` (id 2), `g` (3) and `(idle)` (4).
const std::string kThreeNodes =
    "'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2,3,4]},"
    "{'id':2,'callFrame':{'functionName':'f'}},{'id':3,'callFrame':{'functionName':'g'}},"
    "{'id':4,'callFrame':{'functionName':'(idle)'}}]";

/// The events of a V8 profile with three samples of one node, at `start` plus 1, 2 and 3 steps.
std::string profile_events(int id, int thread, std::string_view source, int node, int start,
                           int step) {
  return fmt::format(
      "{{'ph':'P','name':'Profile','id':{0},'tid':{1},'ts':0,'args':{{'data':{{'source':'{2}',"
      "'startTime':{4}}}}}}},"
      "{{'ph':'P','name':'ProfileChunk','id':{0},'tid':9,'ts':1,'args':{{'data':{{'cpuProfile':"
      "{{{6},'samples':[{3},{3},{3}]}},'timeDeltas':[{5},{5},{5}]}}}}}},",
      id, thread, source, node, start, step, kThreeNodes);
}

TEST_CASE("V8: a chunk that is a whole profile counts from its own start") {
  check_json_cases(
      {{"after a start of 0",
        "[{'ph':'P','name':'Profile','id':1,'tid':1,'ts':0,'args':{'data':{'startTime':0}}},"
        "{'ph':'P','name':'ProfileChunk','id':1,'tid':1,'ts':1,'args':{'data':{'cpuProfile':{" +
            kThreeNodes +
            ",'startTime':9000000,'endTime':9000040,'samples':[2,3]},'timeDeltas':[10,10]}}}]",
        "f 10000 thread=1 tid=1, g 20000 thread=1 tid=1"}});
}

TEST_CASE("V8: a thread's time counts once, however many profiles cover it") {
  const std::string recording = profile_events(5, 1, "Internal", 2, 0, 100);
  const std::string only_f = "f 3 thread=1 tid=1";
  check_json_cases({
      {"console.profile() within a recording",
       "[" + profile_events(1, 1, "Inspector", 3, 150, 10) + recording + "]", only_f, "",
       "samples"},
      {"without sources, the longer",
       "[" + profile_events(1, 1, "", 3, 150, 10) + profile_events(2, 1, "", 2, 0, 100) + "]",
       only_f, "", "samples"},
      {"the preferred source wins, and what that loses is told",
       "[" + profile_events(1, 1, "SelfProfiling", 3, 0, 200) + recording + "]", only_f,
       "partly overlap", "samples"},
      {"one after the other", "[" + profile_events(1, 1, "Inspector", 3, 300, 10) + recording + "]",
       only_f + ", g 3 thread=1 tid=1", "", "samples"},
      {"on two threads", "[" + profile_events(1, 2, "Inspector", 3, 150, 10) + recording + "]",
       only_f + ", g 3 thread=2 tid=2", "", "samples"},
      {"times both in a chunk's profile and beside it",
       "[" + replaced(recording, "'samples':", "'timeDeltas':[100,100,100],'samples':") + "]",
       "f 200000 thread=1 tid=1"},
  });
}

TEST_CASE("V8: a sample that holds most of the time gets a warning") {
  const auto profile = [](std::string_view samples, std::string_view deltas, int end) {
    return fmt::format("{{{},'startTime':0,'endTime':{},'samples':[{}],'timeDeltas':[{}]}}",
                       kThreeNodes, end, samples, deltas);
  };
  check_json_cases({
      {"the last", profile("2,2,3", "0,1,1", 100), "f 2000, g 98000",
       "98% of time is in the last sample, in \"g\""},
      {"one before a pause", profile("2,3,2", "0,1,98", 100), "f 2000, g 98000",
       "in one sample, in \"g\""},
      {"not if it is merely the longest of a few", profile("2,2,3", "0,1,1", 6), "f 2000, g 4000"},
      {"not if the thread is idle", profile("2,2,4", "0,1,1", 100), "(idle) 98000, f 2000"},
      {"among a trace's samples",
       "{'stackFrames':{'1':{'name':'f'}},'samples':[{'ts':0,'sf':1},{'ts':1,'sf':1},"
       "{'ts':100,'sf':1}]}",
       "f 100000", "99% of time is in one sample"},
  });
}

TEST_CASE("V8: code that was compiled in memory has function costs and no lines") {
  const std::string source =
      "// Adds them up.\n"
      "/* \U0001F525 */ export function total(items) {\n"
      "  return sum(items);\n"
      "}\n"
      "const twice =\n"
      "  x => 2 * x;\n";
  struct Case {
    std::string why;
    std::string file;
    /// The URL of another script in the profile.
    std::string other;
    std::string name;
    /// Where V8 says that the function starts, from 0. Its one tick is on the next line.
    int line;
    int column;
    /// Empty if the line must be kept.
    std::string warning;
    bool is_on_disk = true;
  };
  const std::string tsx = "file:///app/node_modules/tsx/dist/register.mjs";
  const std::string vitest = "file:///C:/app/node_modules/vitest/dist/worker.js";
  const std::string unknown = "was compiled in memory, or has changed";
  for (const Case& row : std::vector<Case>{
           {"a file that fits", "a.ts", "", "total", 1, 30, ""},
           {"a computed name", "a.ts", "", "other", 1, 30, ""},
           {"a name from the line before", "a.ts", "", "twice", 5, 2, ""},
           {"top-level code", "a.ts", "", "", 0, 0, ""},
           {"a column past the end of its line", "a.ts", "", "", 1, 130, unknown},
           {"a name that is not on its line", "a.ts", "", "total", 2, 4, unknown},
           {"a line past the end", "a.ts", "", "total", 40, 4, unknown},
           {"a loader, though the start fits", "a.ts", tsx, "total", 1, 30, "tsx compiled"},
           {"a loader, and no file", "a.ts", vitest, "total", 1, 30, "Vitest compiled", false},
           {"JavaScript that a loader changed", "a.js", vitest, "total", 2, 4, "Vitest compiled"},
           {"JavaScript that a loader left alone", "a.js", tsx, "total", 1, 30, ""},
           {"JavaScript that was edited", "a.js", "", "total", 2, 4, ""},
           {"TypeScript that Node.js ran itself, and was edited", "a.ts",
            "node:internal/deps/amaro/dist/index", "total", 2, 4, ""},
       }) {
    for (const std::string& text : {source, "\ufeff" + replaced(source, "\n", "\r\n")}) {
      const TempFolder folder;
      if (row.is_on_disk) folder.write("src/" + row.file, text);
      const Read read = read_bytes(
          json(fmt::format(
              "{{'nodes':[{{'id':1,'callFrame':{{'functionName':'load','url':'{}'}}}},"
              "{{'id':2,'callFrame':{{'functionName':'{}','url':'file:///app/src/{}',"
              "'lineNumber':{},'columnNumber':{}}},'positionTicks':[{{'line':{},'ticks':1}}]}}],"
              "'samples':[2],'timeDeltas':[1]}}",
              row.other, row.name, row.file, row.line, row.column, row.line + 2)),
          folder.path() / "cpu.cpuprofile");
      CAPTURE(row.why, read.warnings);
      const std::string name =
          row.name.empty() ? fmt::format("(anonymous):{}", row.line + 1) : row.name;
      CHECK(stacks_of(read.profile, "samples") ==
            fmt::format("{}@/app/src/{}{} 1", name, row.file,
                        row.warning.empty() ? fmt::format(":{}", row.line + 2) : ""));
      CHECK(read.warnings.empty() == row.warning.empty());
      CHECK_THAT(read.warnings, Catch::Contains(row.warning));
    }
  }
}

TEST_CASE("V8: a DevTools trace brings its own source maps") {
  // Generated line 2 is source line 11, where `q` was `parse`; line 3 is line 13.
  const std::string map =
      "{'url':'https://h/assets/a.js','sourceMapUrl':'https://h/assets/maps/a.map','sourceMap':"
      "{'sources':['../../src/a.ts'],'names':['parse'],'mappings':';AAUA,SAASA,CAAK;AAEd'}}";
  const auto trace = [](const std::string& maps) {
    return "{'traceEvents':[{'ph':'P','name':'ProfileChunk','ts':1,'args':{'data':{'cpuProfile':{"
           "'nodes':[{'id':1,'callFrame':{'functionName':'q','url':'https://h/assets/a.js',"
           "'lineNumber':1,'columnNumber':10}}],'samples':[1]},'timeDeltas':[1],'lines':[3]}}}],"
           "'metadata':{'sourceMaps':[" +
           maps + "],'source':'DevTools'}}";
  };
  const std::string damaged =
      "{'sourceMap':{'sections':[{'map':{'mappings':'A!'},'offset':{'line':-1}}]},'url':'b.js'},";
  check_json_cases({
      {"after the events", trace(map), "parse@src/a.ts:13 1", "", "samples"},
      {"an inline map's sources lie beside the script",
       trace(replaced(replaced(map, "https://h/assets/maps/a.map", "data:a/b,c"), "../../", "")),
       "parse@assets/src/a.ts:13 1", "", "samples"},
      {"a damaged map spoils no other", trace(damaged + map), "parse@src/a.ts:13 1",
       "source map for \"b.js\" cannot be used", "samples"},
  });
  CHECK(metadata_of_json(trace(map)).writer == "Chrome DevTools");
}

TEST_CASE("Chrome traces of each writer") {
  const auto py_spy = [](char phase, std::string_view file, int line, int time) {
    return fmt::format(
        "{{'args':{{'filename':'{}','line':{}}},'cat':'py-spy','name':'f','ph':'{}','ts':{}}},",
        file, line, phase, time);
  };
  const std::string sampled = "[" + py_spy('B', "a.py", 3, 0) + py_spy('B', "b.py", 7, 0) +
                              py_spy('E', "b.py", 7, 2) + py_spy('B', "b.py", 8, 2) +
                              py_spy('E', "b.py", 8, 5) + py_spy('E', "a.py", 3, 5) + "]";
  const std::string clang =
      "[{'ph':'X','name':'Source','ts':0,'dur':5},{'ph':'X','name':'Frontend','ts':0,'dur':5},"
      "{'ph':'X','name':'Total Source','tid':1,'ts':0,'dur':5,'args':{'count':1,'avg ms':0}}]";
  const std::string viztracer =
      "[{'ph':'X','cat':'FEE','name':'get (/a.py:9)','ts':1,'dur':2},"
      "{'ph':'X','cat':'FEE','name':'get (/a.py:4)','ts':0,'dur':5}]";
  const std::string hermes =
      "{'samples':[{'ts':'0','sf':1},{'ts':'1','sf':2},{'ts':'2','sf':2}],'stackFrames':{"
      "'1':{'line':'15','column':'9','funcLine':'14','funcColumn':'1','name':'f(/a.js:15:9)'},"
      "'2':{'line':'24','column':'9','funcLine':'14','funcColumn':'1','name':'f(/a.js:24:9)'}}}";
  check_json_cases({
      {"py-spy", sampled, "f@a.py:3;f@b.py:7 2000, f@a.py:3;f@b.py:8 3000"},
      {"clang's sums are left out, and it writes a parent last", clang, "Frontend;Source 5000"},
      {"another writer's span may be called Total",
       "[{'ph':'X','name':'Total cost','ts':0,'dur':5}]", "Total cost 5000"},
      {"CMake",
       "[{'ph':'B','name':'include','ts':0,'args':{'location':'C:/a.txt:2','functionArgs':'b'}},"
       "{'ph':'E','ts':3}]",
       "include@C:/a.txt:2 3000"},
      {"VizTracer's namesakes", viztracer, "get:4@/a.py:4 3000, get:4@/a.py:4;get:9@/a.py:9 2000"},
      {"Hermes", hermes, "f@/a.js:15 1, f@/a.js:24 2", "", "samples"},
      {"hermes-profile-transformer",
       "[{'ph':'B','name':'f','ts':0,'args':{'url':'/a.js','line':5,'funcLine':'900',"
       "'allocatedName':'f'}},{'ph':'E','name':'f','ts':2}]",
       "f@/a.js:5 2000"},
      {"another writer's `url` is not its source",
       "[{'ph':'X','name':'fetch','ts':0,'dur':2,'args':{'url':'/a.js','line':5}}]", "fetch 2000"},
      {"a name that only looks like a place",
       "[{'ph':'X','name':'connect (db.example.com:5432)','ts':0,'dur':2}]",
       "connect (db.example.com:5432) 2000"},
      {"dotnet-trace",
       "[{'ph':'B','name':'app!f','cat':'sampleEvent','ts':0,'sf':1},"
       "{'ph':'B','name':'CPU_TIME','ts':0,'sf':2},{'ph':'E','name':'CPU_TIME','ts':2,'sf':2},"
       "{'ph':'E','name':'app!f','ts':2,'sf':1}]",
       "app!f 2000 state=CPU_TIME"},
      {"a span that overlaps the one before by rounding",
       "[{'ph':'X','name':'a','ts':0,'dur':4},{'ph':'X','name':'a2','ts':1,'dur':3},"
       "{'ph':'X','name':'b','ts':3,'dur':9}]",
       "a 1000, a;a2 2000, b 9000"},
      {"a child that outlasts its parent by rounding",
       "[{'ph':'X','name':'a','ts':0,'dur':9},{'ph':'X','name':'b','ts':3,'dur':7}]",
       "a 3000, a;b 6000"},
      {"a comma before every event",
       "{'note':'[,','traceEvents':[\n,{'ph':'X','name':'[,','ts':0,'dur':2}]}", "[, 2000"},
      {"in a bare array too", "[\n,{'ph':'X','name':'a','ts':0,'dur':2}", "a 2000"},
      {"events with stacks that are not read",
       "[{'ph':'X','name':'a','ts':0,'dur':2},{'ph':'i','ts':1,'sf':1},"
       "{'ph':'P','ts':1,'stack':['0x1']},{'ph':'i','ts':1}]",
       "a 2000", "2 events have stacks"},
      {"mostly asynchronous spans",
       "[{'ph':'X','name':'a','ts':0,'dur':2},{'ph':'b','ts':1},{'ph':'b','ts':1}]", "a 2000",
       "2 of its 3 spans are asynchronous"},
  });
  CHECK(metadata_of_json(sampled).writer == "py-spy");
  CHECK(metadata_of_json(sampled).line_quality == LineQuality::exact);
  CHECK(metadata_of_json(clang).writer == "LLVM's time trace");
  CHECK(metadata_of_json(viztracer).line_quality == LineQuality::function_start);
  CHECK(metadata_of_json(hermes).writer == "Hermes");
  CHECK(metadata_of_json(hermes).line_quality == LineQuality::exact);
}

TEST_CASE("speedscope files of each writer") {
  const auto file = [](std::string_view exporter, std::string_view frames,
                       std::string_view profiles) {
    return fmt::format("{{'profiles':[{}],'shared':{{'frames':[{}]}},'exporter':'{}'}}", profiles,
                       frames, exporter);
  };
  const auto weighed = [](std::string_view samples, std::string_view name = "",
                          std::string_view unit = "nanoseconds") {
    return fmt::format("{{'name':'{}','unit':'{}','samples':[{}],'weights':[2,3]}},", name, unit,
                       samples);
  };
  const std::string dotnet_frames =
      "{'name':'Process64 shop (7) Args: '},{'name':'(Non-Activities)'},{'name':'Threads'},"
      "{'name':'Thread (8)'},{'name':'shop!Main()'},{'name':'CPU_TIME'},"
      "{'name':'UNMANAGED_CODE_TIME'}";
  const std::string dotnet_samples = weighed("[0,1,2,3,4,5],[0,1,2,3,4,6]", "Thread (8)");
  const std::string dotnet_stacks =
      "shop!Main() 2 process=shop (7) state=CPU_TIME thread=Thread (8), "
      "shop!Main() 3 process=shop (7) state=UNMANAGED_CODE_TIME thread=Thread (8)";
  const std::string twice =
      "{'name':'f','file':'a.py','line':4},{'name':'f','file':'a.py','line':9},{'name':'[self]'}";
  const std::string austin = file("Austin2Speedscope Converter 0.3.1", twice,
                                  weighed("[0],[0]", "CPU time profile for 1:2") +
                                      weighed("[1],[1]", "Wall time profile for 1:2"));
  check_json_cases({
      {"dotnet-trace",
       file("Microsoft.Diagnostics.Tracing.TraceEvent@3.1", dotnet_frames, dotnet_samples),
       dotnet_stacks},
      {"an older one names no exporter", file("", dotnet_frames, dotnet_samples), dotnet_stacks},
      {"pyinstrument's lines are starts, and [self] is its caller",
       file("pyinstrument", twice, weighed("[0,2],[1]")), "f:4@a.py:4 2, f:9@a.py:9 3"},
      {"another writer's frames stay", file("other", twice, weighed("[0,2],[1]")),
       "f@a.py:4;[self] 2, f@a.py:9 3"},
      {"Austin's CPU time", austin, "f@a.py:4 5 thread=1:2", "", "cpu"},
      {"is not added to its wall time", austin, "f@a.py:9 5 thread=1:2", "", "wall"},
      {"and its samples count once", austin, "f@a.py:4 2 thread=1:2", "", "samples"},
      {"names that spell a place",
       file("", "{'name':'f (a.py:4)'},{'name':'a.py:f:9'}", weighed("[0],[1]")),
       "f@a.py:4 2, f@a.py:9 3"},
      {"an unknown unit", file("", "{'name':'f'}", weighed("[0],[0]", "", "ticks")), "f 5",
       "the unit \"ticks\""},
  });
  CHECK(metadata_of_json(austin).writer == "Austin");
  CHECK(metadata_of_json(file("Excimer", twice, weighed("[0],[1]"))).writer == "Excimer");
}

TEST_CASE("Firefox profiles of each version and writer") {
  const auto flagged = [](int version) {
    return fmt::format(
        "{{'meta':{{'preprocessedProfileVersion':{}}},'libs':[{{'path':'/xul'}}],'shared':{{"
        "'stringArray':['f','0x10','a.js','a.ts','g'],'sources':{{'filename':[2,3]}},"
        "'sourceLocationTable':{{'source':[1,1],'line':[20,22]}},"
        "'stackTable':{{'frame':[0,1,2,3],'prefixOffset':[0,1,1,1]}},"
        "'frameTable':{{'func':[0,0,1,2],'flags':[16,0,2,81],'line':[5,0,0,3],"
        "'address':[0,0,16,0],'lib':[0,0,0,0],'originalLocation':[0,0,0,1]}},"
        "'funcTable':{{'name':[0,1,4],'flags':[24,0,72],'source':[0,0,0],'lineNumber':[4,0,0],"
        "'originalLocation':[0,0,0]}}}},'threads':[{{'samples':{{'stack':[3]}}}}]}}",
        version);
  };
  const std::string flagged_stack = "f@a.js:5;f@a.js;[/xul+0x10];g@a.ts:22+inlined 1";
  const auto with_tables = [](std::string_view meta, std::string_view tables) {
    return fmt::format(
        "{{'meta':{{'interval':1,{}}},'threads':[{{'stringArray':['f','g'],"
        "'funcTable':{{'name':[0,1]}},'frameTable':{{'func':[0,1]}},"
        "'stackTable':{{'frame':[0,1],'prefix':[null,null]}},{}}}]}}",
        meta, tables);
  };
  const std::string vernier = with_tables(
      "'product':'Ruby/Vernier'", "'samples':{'stack':[0,1],'time':[10,12],'weight':[4,1]}");
  const std::string allocations =
      with_tables("",
                  "'samples':{},'nativeAllocations':{'stack':[1,0,0,1,1],"
                  "'weight':[-1,8,4,-8,2],'memoryAddress':[9,16,32,16,16]}");
  const std::string gecko =
      "{'meta':{'version':3},'libs':'[]','threads':[{'samples':{'schema':{'stack':0},'data':[[0]]},"
      "'stackTable':{'schema':{'frame':0},'data':[[0]]},'stringTable':['f'],"
      "'frameTable':{'schema':{'location':0},'data':[[0]]}}]}";
  // Within the string, a space keeps `check_json_cases` from breaking the line.
  const std::string child =
      replaced(replaced(replaced(gecko, "'f'", "'g'"), "'", "\\'"), "},", "} ,");
  check_json_cases({
      {"flags say which values count", flagged(75), flagged_stack},
      {"a newer version", flagged(78), flagged_stack, "version 78 of Firefox's processed format"},
      {"a newer Gecko version", replaced(gecko, "'version':3", "'version':37"), "f 1",
       "version 37 of Firefox's Gecko format"},
      {"a child process as a string among the threads",
       replaced(gecko, "'threads':[", "'threads':['" + child + "',"), "f 1, g 1"},
      {"only libraries have an entry in `lib`",
       with_tables("", "'samples':{'stack':[0]},'resourceTable':{'length':2,'lib':[0]}"),
       "f 1000000"},
      {"Vernier's interval is not the one that it states", vernier, "f 2000000, g 500000"},
      {"and its last entry takes the mean",
       with_tables("'product':'Ruby/Vernier'",
                   "'samples':{'stack':[0,0,1],'time':[0,1,4],'weight':[1,1,10]}"),
       "f 4000000, g 20000000"},
      {"frees cost nothing", allocations, "f 12, g 2", "", "alloc_space"},
      {"and end the allocation at their address", allocations, "f 4, g 2", "", "inuse_space"},
  });
  CHECK(metadata_of_json(vernier).writer == "Vernier");
}

TEST_CASE("a JSON profile without samples is called empty") {
  for (const std::string& text : std::vector<std::string>{
           "{'nodes':[],'samples':[],'timeDeltas':[],'startTime':1,'endTime':2}",
           "{" + kThreeNodes + ",'samples':[],'timeDeltas':[],'startTime':1,'endTime':2}",
           "{'head':{'selfSize':0,'children':[]},'samples':[]}",
           "[]",
           "{'traceEvents':[]}",
           "{'shared':{'frames':[]},'profiles':[{'samples':[],'weights':[]}]}",
           "{'shared':{'frames':[]},'profiles':[]}",
           "{'meta':{'interval':1},'threads':[]}",
           "{'meta':{'interval':1},'threads':[{'samples':{'stack':[]}}]}",
       }) {
    CAPTURE(text);
    CHECK_THAT(error_of(json(text)), Catch::Contains("it is empty"));
  }
  CHECK_THAT(error_of(json("{'nodes':[],'edges':[]}")), Catch::Contains("not a profile"));
}

}  // namespace
}  // namespace emberline::test
