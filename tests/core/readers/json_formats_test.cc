#include <array>
#include <map>
#include <numeric>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <rapidcheck/catch.h>

#include "core/io/json.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

/// A V8 node under the root, for a function that starts at `line` and `column`, from 0.
std::string node(int id, std::string_view name, std::string_view url, int line, int column = 0,
                 std::string_view more = "'parent':1") {
  return fmt::format(
      ",{{'callFrame':{{'functionName':'{}','url':'{}','lineNumber':{},'columnNumber':{}}},{},'id':"
      "{}}}",
      name, url, line, column, more, id);
}

std::string nodes(const std::string& others) {
  return "'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}}" + others + "]";
}

std::string ticks(int line) {
  return fmt::format("'parent':1,'positionTicks':[{{'line':{},'ticks':1}}]", line);
}

TEST_CASE("V8 profiles") {
  const std::string two = nodes(node(2, "a", "", -1) + node(3, "b", "", -1));
  check_cases({
      {"keys in any order; a sample lasts until the next",
       json("{'timeDeltas':[5,1,2],'samples':[2,3,2],'endTime':112,'startTime':100," + two + "}"),
       "a 5000, b 2000"},
      {"an unknown node keeps its slot",
       json("{" + two + ",'startTime':0,'endTime':9,'samples':[2,7,3],'timeDeltas':[0,1,5]}"),
       "a 1000, b 3000", "no known node (at sample 2)"},
      {"samples far out of order",
       json("{" + two + ",'startTime':0,'endTime':30,'samples':[2" +
            replaced(std::string(29, 'x'), "x", ",3") + "],'timeDeltas':[29" +
            replaced(std::string(29, 'x'), "x", ",-1") + "]}"),
       "a 1000, b 29000"},
      {"hit counts stand in for samples",
       json("{'startTime':0,'endTime':8," +
            nodes(node(2, "a", "", -1, 0, "'parent':1,'hitCount':3") +
                  node(3, "b", "", -1, 0, "'parent':1,'hitCount':1")) +
            "}"),
       "a 6000, b 2000"},
      {"the old form",
       json("{'head':{'functionName':'(root)','id':1,'children':[{'functionName':'f','url':'file://"
            "/C:/a%20b.js','lineNumber':3,'id':2}]},"
            "'startTime':1,'endTime':2,'samples':[2],'timestamps':[1500000]}"),
       "f@C:/a b.js:3 500000000"},
      {"its last timestamp ends the last sample",
       json("{'head':{'functionName':'f','id':1},'samples':[1],'timestamps':[5,7]}"), "f 2000"},
      {"anonymous functions and namesakes go by position",
       json("{'result':{'profile':{" +
            nodes(node(2, "", "a.js", 4, 1) + node(3, "", "a.js", 4, 9) +
                  node(4, "get", "a.js", 6) + node(5, "get", "a.js", 8)) +
            ",'startTime':0,'samples':[2,3,4,5],'timeDeltas':[1,1,1,1]}}}"),
       "(anonymous):5:10@a.js:5 1, (anonymous):5:2@a.js:5 1, get:7@a.js:7 1, get:9@a.js:9 1", "",
       "samples"},
      {"a tick before its function's start is on no line",
       json("{" + nodes(node(2, "f", "a.js", 20, 0, ticks(3))) +
            ",'startTime':0,'samples':[2],'timeDeltas':[1]}"),
       "f@a.js 1", "--no-turbo-inlining", "samples"},
      {"unless a callee ran that line",
       json("{" +
            nodes(node(2, "f", "a.js", 20, 0, ticks(3)) +
                  node(3, "g", "b.js", 1, 0, replaced(ticks(3), ":1,", ":2,"))) +
            ",'startTime':0,'samples':[2,3],'timeDeltas':[1,1]}"),
       "f@a.js;g@b.js:3 1, f@b.js:3 1", "a guess", "samples"},
      {"a circle of nodes",
       json("{" +
            nodes(node(2, "a", "", -1, 0, "'parent':3") + node(3, "b", "", -1, 0, "'parent':2")) +
            ",'samples':[2],'timeDeltas':[1]}"),
       "b;a 1", "its own callee", "samples"},
      {"cut among the times",
       json("{" + two + ",'startTime':0,'endTime':900,'samples':[2,3,3],'timeDeltas':[2,2,"),
       "a 2000, b 2000", "cut short at byte"},
      {"a heap",
       json("{'samples':[{'size':9,'nodeId':2}],'head':{'children':[{'selfSize':64,'callFrame':{'"
            "functionName':'f','url':'/a.js','lineNumber':2}}],"
            "'callFrame':{'functionName':'(root)'},'selfSize':0}}"),
       "f@/a.js:3 64"},
      {"after a log, with what JSON forbids",
       json("[info] start\n{'level':1}\n{" + nodes(node(2, "a\\ud800\t\xff", "", -1)) +
            ",'x':[NaN,-Infinity,],'samples':[2],'timeDeltas':[1]}"),
       "a\ufffd \ufffd 1", "", "samples"},
  });
  CHECK_THAT(error_of(json("{'a':" + std::string(100'000, '['))), Catch::Contains("nested"));
}

TEST_CASE("V8's ticks share a node's samples and time exactly") {
  rc::prop("each line is within one of its share", [] {
    const auto deltas =
        *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 5000)));
    const auto counts =
        *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(1, 50)));
    std::string list = "'parent':1,'positionTicks':[";
    double all_ticks = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      list += fmt::format("{{'line':{},'ticks':{}}},", i + 1, counts[i]);
      all_ticks += counts[i];
    }
    const int duration = std::accumulate(deltas.begin(), deltas.end(), 0);
    const Profile profile =
        read_bytes(json(fmt::format(
                       "{{{},'startTime':0,'endTime':{},'samples':[{}],'timeDeltas':[0,{}]}}",
                       nodes(node(2, "f", "a.js", 0, 0, list + "]")), duration,
                       fmt::join(std::vector<int>(deltas.size(), 2), ","), fmt::join(deltas, ","))))
            .profile;
    RC_ASSERT(profile.samples.time.size() == profile.samples.size());
    const std::array totals{std::ssize(deltas), std::int64_t{duration} * 1000};
    for (std::size_t m = 0; m < totals.size(); ++m) {
      std::vector<std::int64_t> by_line(counts.size());
      for (std::size_t s = 0; s < profile.samples.size(); ++s) {
        const Location& leaf =
            profile.symbols.locations[profile.stacks.location[profile.samples.stack[s]]];
        by_line.at(profile.symbols.frames[leaf.frames.front()].line - 1) +=
            profile.samples.values[m][s];
      }
      RC_ASSERT(std::accumulate(by_line.begin(), by_line.end(), std::int64_t{0}) == totals[m]);
      for (std::size_t i = 0; i < counts.size(); ++i) {
        RC_ASSERT(std::abs(static_cast<double>(by_line[i]) -
                           static_cast<double>(totals[m]) * counts[i] / all_ticks) <= 1);
      }
    }
  });
}

TEST_CASE("V8 profiles go through source maps") {
  // Generated line 2 is source line 11, where `q` at column 9 was `parse`; line 3 is line 13.
  const std::string map = json(
      "{'version':3,'sourceRoot':'../"
      "src','sources':['a.ts'],'names':['parse'],'mappings':';AAUA,SAASA,CAAK;AAEd'}");
  const std::string code = "\nfunction q() {\n}\n";
  struct Case {
    std::string why;
    std::map<std::string, std::string> files;
    std::string stacks;
    std::string warning;
    std::string url = "file:///ci/app/dist/a.js";
    int tick = 3;
  };
  const std::string mapped = "parse@/ci/app/src/a.ts:13 1";
  const std::string unmapped = "q@/ci/app/dist/a.js:3 1";
  for (const Case& row : std::vector<Case>{
           {"named by a comment",
            {{"dist/a.js", code + "//# sourceMappingURL=maps/m%20.json\r\n"},
             {"dist/maps/m .json", "\ufeff" + map}},
            "parse@/ci/app/dist/src/a.ts:13 1"},
           {"with a URL in its query",
            {{"dist/a.js", code + "//# sourceMappingURL=m?from=http://h/"}, {"dist/m", map}},
            mapped},
           {"beside the script", {{"dist/a.js", code}, {"dist/a.js.map", map}}, mapped},
           {"without the script", {{"dist/a.js.map", map}}, mapped},
           {"inline",
            {{"dist/a.js", code + "//# sourceMappingURL=data:application/json;base64,"
                                  "eyJzb3VyY2VzIjpbImIudHMiXSwibWFwcGluZ3MiOiI7QUFBQTtBQUlBIn0="}},
            "q@/ci/app/dist/b.ts:5 1"},
           {"in sections",
            {{"dist/a.js.map",
              json("{'sections':[{'map':{'sources':['webpack://app/./"
                   "c.ts'],'mappings':'AAAA;AAIA'},'offset':{'line':1,'column':0}}]}")}},
            "q@c.ts:5 1"},
           {"from a server",
            {{"dist/a.js.map", map}},
            "parse@src/a.ts:13 1",
            "",
            "http://localhost:80/dist/a.js?v=1"},
           {"not for a library's namesake",
            {{"dist/a.js.map", map}},
            "q@/x/node_modules/m/dist/a.js:3 1",
            "",
            "/x/node_modules/m/dist/a.js"},
           {"minified",
            {{"dist/a.js.map", json("{'sources':['/a.ts'],'mappings':';AAAA;AACA" +
                                    replaced(std::string(20, 'x'), "x", ",CACA") + "'}")}},
            "q@/a.ts 1",
            "minified"},
           {"damaged",
            {{"dist/a.js.map", replaced(map, "AAUA", "AA!A")}},
            unmapped,
            "mappings are damaged"},
           {"a folder",
            {{"dist/a.js", code + "//# sourceMappingURL=m"}, {"dist/m/x", "x"}},
            unmapped,
            "there is no \"m\""},
           {"a tick past the end",
            {{"dist/a.js", code}},
            "q@/ci/app/dist/a.js 1",
            "outside their function",
            "/ci/app/dist/a.js",
            90},
       }) {
    const TempFolder folder;
    for (const auto& [name, text] : row.files) folder.write(name, text);
    const Read read = read_bytes(json("{" + nodes(node(2, "q", row.url, 1, 10, ticks(row.tick))) +
                                      ",'samples':[2],'timeDeltas':[1]}"),
                                 folder.path() / "profiles/cpu.cpuprofile");
    CAPTURE(row.why, read.warnings);
    CHECK(stacks_of(read.profile, "samples") == row.stacks);
    CHECK((read.warnings.empty() == row.warning.empty() &&
           read.warnings.find(row.warning) != std::string::npos));
  }
}

TEST_CASE("Chrome traces") {
  const std::string embedded = json(
      "{'traceEvents':[{'ph':'P','name':'ProfileChunk','pid':1,'tid':9,'id':'0x1','ts':8,'args':{'"
      "data':{'cpuProfile':{'samples':[2]},'timeDeltas':[4],'lines':[6],'endTime':20}}},"
      "{'args':{'data':{'cpuProfile':{" +
      nodes(node(2, "f", "a.js", 2)) +
      ",'samples':[2]},'timeDeltas':[1],'lines':[4]}},'ph':'P','name':'ProfileChunk','pid':1,'tid':"
      "9,'id':'0x1','ts':5},"
      "{'ph':'P','name':'Profile','pid':1,'tid':2,'id':'0x1','ts':0,'args':{'data':{'startTime':10}"
      "}},"
      "{'ph':'X','name':'Task','pid':1,'tid':2,'ts':10,'dur':12},"
      "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'main'}},{'ph':'M','name':'"
      "process_name','pid':1,'args':{'name':'tab'}}]}");
  check_cases({
      {"out of order, and still being written",
       json("[{'ph':'E','ts':9},{'ph':'X','name':'b','ts':1,'dur':2},{'ph':'X','name':'c','ts':1,'"
            "dur':3.5},{'ph':'B','name':'a','ts':0},"),
       "a 5500, a;c 1500, a;c;b 2000"},
      {"at one instant, a span closes before the next opens",
       json("[{'ph':'B','name':'a','ts':0},{'ph':'B','name':'b','ts':2},{'ph':'E','name':'a','ts':"
            "2},{'ph':'E','name':'z','ts':2},{'ph':'B','name':'z','ts':2},{'ph':'E','name':'b','ts'"
            ":5}]"),
       "a 2000, b 3000"},
      {"times since 1970 keep their nanoseconds",
       json("[{'ph':'B','name':'a','ts':1700000000000000.001},{'ph':'E','ts':1700000000000000.004}"
            "]"),
       "a 3"},
      {"a child that outlasts its parent",
       json("[{'ph':'X','name':'a','ts':0,'dur':4},{'ph':'X','name':'b','ts':2,'dur':9}]"),
       "a 2000, a;b 2000", "clipped"},
      {"a span that never ends",
       json("[{'ph':'B','name':'a','ts':0},{'ph':'X','name':'b','ts':3,'dur':1}]"),
       "a 3000, a;b 1000", "never end"},
      {"cut within an event",
       json("[{'ph':'X','name':'a','ts':0,'dur':4},{'ph':'X','ts':1,'dur':2,'name':'b"), "a 4000",
       "cut short"},
      {"an embedded profile, in chunks", embedded,
       "f@a.js:4 4000 process=tab (1) thread=main tid=2, f@a.js:6 5000 process=tab (1) thread=main "
       "tid=2"},
      {"its spans are another metric", embedded, "Task 12000 process=tab (1) thread=main tid=2", "",
       "wall"},
      {"the sample form",
       json("{'samples':[{'ts':'1','sf':2},{'ts':'4','sf':1},{'ts':'5','sf':1}],'traceEvents':[],'"
            "stackFrames':{'2':{'name':'f(http://h/a.js:3:1)','parent':1},'1':{'name':'top'}}}"),
       "top 1000, top;f@http://h/a.js 3000"},
  });
  const Profile spans =
      read_bytes(
          json("[{'ph':'X','name':'b','ts':2,'dur':1},{'ph':'X','name':'a','ts':1,'dur':4}]"))
          .profile;
  CHECK(spans.samples.time == std::vector<std::int64_t>{0, 1000, 2000});
}

TEST_CASE("speedscope") {
  const auto file = [](const std::string& profiles) {
    return json(
        "{'profiles':[" + profiles +
        "],'shared':{'frames':[{'name':'a','file':null},{'name':'b','file':'b.py','line':7}]}}");
  };
  const std::string two_units = file(
      "{'weights':[0.01,1e-3],'samples':[[0,1],[]],'unit':'seconds','name':'t'},{'unit':'bytes','"
      "samples':[[1]],'weights':[8]}");
  check_cases({
      {"sampled", two_units, " 1000000 thread=t, a;b@b.py:7 10000000 thread=t"},
      {"each unit is a metric", two_units, "b@b.py:7 8", "", "space"},
      {"evented, with a gap that is nobody's",
       file("{'unit':'none','events':[{'type':'O','at':0,'frame':0},{'type':'C','at':1.5,'frame':0}"
            ",{'type':'O','at':5,'frame':1},{'type':'C','at':7,'frame':1}]}"),
       "a 15/10, b@b.py:7 20/10"},
      {"a negative weight", file("{'unit':'none','samples':[[0],[1]],'weights':[2,-1]}"), "a 2",
       "negative"},
      {"a frame that is not there", file("{'unit':'none','samples':[[0,9]],'weights':[2]}"),
       "a;<unknown> 2", "the file lacks"},
  });
  CHECK(read_bytes(two_units).profile.metadata.line_quality == LineQuality::function_start);
}

TEST_CASE("Firefox and samply") {
  const std::string old_form = json(
      "{'threads':[{'name':'t','stringArray':['0x1a','main','a.rs'],'samples':{'stack':[1,0],'time'"
      ":[1,3],'weight':[3,1],'threadCPUDelta':[900,7]},"
      "'stackTable':{'prefix':[null,0],'frame':[1,0]},'frameTable':{'func':[0,1],'address':[26,-1],"
      "'line':[null,4]},"
      "'funcTable':{'name':[0,1],'resource':[0,-1],'fileName':[null,2]},'resourceTable':{'lib':[0]}"
      "}],"
      "'libs':[{'debugName':'app','path':'/"
      "app'}],'meta':{'interval':2,'sampleUnits':{'threadCPUDelta':'µs'}}}");
  check_cases({
      {"tables in each thread", old_form,
       "main@a.rs:4 2000000 thread=t, main@a.rs:4;[/app+0x1a] 6000000 thread=t"},
      {"CPU time", old_form, "main@a.rs:4 7000 thread=t", "", "cpu"},
      {"shared tables, and source maps",
       json("{'meta':{},'shared':{'stringArray':['f','g','a.js','a.ts'],'sources':{'filename':[2,3]"
            "},'stackTable':{'prefixOffset':[0,1],'frame':[0,1]},"
            "'frameTable':{'func':[0,1],'line':[3,9],'inlineDepth':[0,1],'originalLocation':[null,"
            "1]},'funcTable':{'name':[0,1],'source':[0,0],'originalLocation':[null,0]},"
            "'sourceLocationTable':{'source':[1,1],'line':[20,22]}},'threads':[{'samples':{'stack':"
            "[1],'timeDeltas':[1],'weight':[1.5],'weightType':'tracing-ms'}}]}"),
       "f@a.js:3;g@a.ts:22+inlined 1500000"},
      {"Gecko, in a child process",
       json("{'profile':{'meta':{},'threads':[],'processes':[{'libs':[{'start':4096,'end':8192,'"
            "offset':16,'path':'/xul'}],'threads':[{'pid':5,"
            "'stringTable':['(root)','run (in libc) + 4','f "
            "(http://h/"
            "a.js:3:1)[2]','0x1001'],'samples':{'data':[[1,3]],'schema':{'time':0,'stack':1}},"
            "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,1],[1,2],[2,3]]},'"
            "frameTable':{'schema':{'location':0,'line':1},'data':[[0],[1],[2,8],[3]]}}]}]}}"),
       "run;f@http://h/a.js:8;[/xul+0x11] 1 process=5"},
  });

  // The frames in samply's symbol file are true for only one address of the function.
  const TempFolder folder;
  folder.write("p.json.syms.json", json("{'data':[{'debug_name':'app','known_addresses':[[26,0]],'"
                                        "symbol_table':[{'symbol':0,'frames':["
                                        "{'function':1,'file':2,'line':8},{'function':0,'file':2,'"
                                        "line':2}]}]}],'string_table':['outer','inner','b.rs']}"));
  CHECK(stacks_of(read_bytes(old_form, folder.path() / "p.json.gz").profile, "samples") ==
        "main@a.rs:4 1 thread=t, main@a.rs:4;outer@b.rs 3 thread=t");
}

TEST_CASE("long arrays of numbers read the same on the fast path") {
  std::string text = "[";
  std::vector<std::int64_t> expected;
  for (std::int64_t n = -30'000; n < 30'000; ++n) {
    text += n % 9001 == 0 ? fmt::format("{}.0e0 , ", n) : fmt::format("{}, ", n);
    expected.push_back(n);
  }
  Input in(open_bytes(text + "9223372036854775807,]"), {});
  expected.push_back(INT64_MAX);
  JsonReader cursor(in);
  std::vector<std::int64_t> seen;
  cursor.items([&] { seen.push_back(cursor.integer().value()); });
  CHECK((seen == expected));
  CHECK(cursor.damage().empty());
}

TEST_CASE("JSON reads the same wherever its chunks end") {
  const std::string tail =
      json("-12.50e1,'\\ud83d\\udd25\\ud83d\\\\',-Infinity,18446744073709551615,7]");
  for (std::size_t cut = 0; cut <= tail.size(); ++cut) {
    Input in(open_bytes("[" + std::string((std::size_t{32} << 10) - 1 - cut, ' ') + tail), {});
    JsonReader cursor(in);
    std::string seen;
    cursor.items([&] { seen.append(cursor.text()).append("|"); });
    CAPTURE(cut);
    CHECK(seen + cursor.damage() == "-125|\U0001F525\ufffd\\||1844674407370955161|7|");
  }
}

}  // namespace
}  // namespace emberline::test
