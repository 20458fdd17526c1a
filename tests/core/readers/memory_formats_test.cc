#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <rapidcheck/catch.h>

#include "core/model/held.h"
#include "core/model/metrics.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

using namespace std::string_literals;

/// Kind 0 is 16 bytes from `keep`, kind 1 is 256 bytes from `load`, and both are called by `main`.
const std::string kHeaptrackTables = R"(v 10400 3
X ./app
s 4 /app
s 4 main
s 3 a.c
s 4 keep
s 4 load
s 1b operator new(unsigned long)
i 1000 1 2 3 1a
i 1010 1 4 3 5
i 1020 1 5 3 9
i 1030 1 6
t 1 0
t 2 1
t 3 1
t 4 3
a 10 2
a 100 4
)";
const std::string kHeaptrackEnd = "\n# strings: 6\n# ips: 4\n";
const std::string kKeep = "main@a.c:26;keep@a.c:5 ";
const std::string kLoad = "main@a.c:26;load@a.c:9 ";

TEST_CASE("heaptrack's events give each metric") {
  const std::string run =
      kHeaptrackTables + "+ 0\n+ 1\n+ 1\n- 1\n- 1\nc a\n+ 0\n+ 0\n+ 1\n- 1\n- 0\n";
  std::vector<ReadCase> cases{
      {"the peak is the whole program's", run, kKeep + "16, " + kLoad + "512"},
      {"all bytes", run, kKeep + "48, " + kLoad + "768", "", "alloc_space"},
      {"all blocks", run, kKeep + "3, " + kLoad + "3", "", "alloc_objects"},
      {"what is never freed", run, kKeep + "32", "", "leaked_space"},
      {"an inlined call", kHeaptrackTables + "i 1040 1 4 3 6 5 3 a\nt 5 1\na 8 5\n+ 2\n",
       "main@a.c:26;load@a.c:10|keep@a.c:6 8"},
      {"strings had no length before format 3",
       "v 10200 2\nX a\ns /app\ns f g\ni 1 1 2\nt 1 0\na 8 1\n+ 0\n", "f g 8"},
      {"a newer format", replaced(kHeaptrackTables, "10400 3", "20000 4") + "+ 0\n", kKeep + "16",
       "version 4"},
      {"a free too many", kHeaptrackTables + "+ 0\n- 1\n", kKeep + "16",
       "frees what was not allocated"},
      {"a missing kind", kHeaptrackTables + "+ 0\n+ 7\n", kKeep + "16",
       "kind of allocation is missing"},
      {"a damaged record keeps its number", kHeaptrackTables + "a zz 2\na 8 2\n+ 2\n+ 3\n",
       kKeep + "8", "is damaged"},
  };
  for (ReadCase& row : cases) row.input += kHeaptrackEnd;
  check_dialect_cases(cases);
  check_cases(
      {{"a cut in a number", kHeaptrackTables + "+ 0\n+ 1", kKeep + "16", "counts as leaked"}});
  CHECK_THAT(error_of("v 10400 3\nX ./app\nm 1 -\n+ 10 1 7f00\n"),
             Catch::Contains("heaptrack_interpret"));
  CHECK_THAT(error_of(kHeaptrackTables + kHeaptrackEnd), Catch::Contains("no allocations"));
  CHECK_THAT(error_of(run + run), Catch::Contains("joined together"));
}

TEST_CASE("heaptrack's lifetimes") {
  rc::prop("give the true heap at each tick, and the true peak", [] {
    constexpr std::array<std::int64_t, 2> kSizes{16, 256};
    std::string text = kHeaptrackTables + "+ 0\n";
    std::array<std::int64_t, 2> held{16, 0};
    std::array<std::int64_t, 2> at_peak = held;
    std::vector<std::int64_t> at_ticks;
    for (const int step :
         *rc::gen::container<std::vector<int>>(rc::gen::resize(100, rc::gen::inRange(0, 5)))) {
      const int kind = step % 2;
      if (step == 4) {
        at_ticks.push_back(held[0] + held[1]);
        text += fmt::format("c {:x}\n", 10 * at_ticks.size());
      } else if (step < 2 || held[kind] > 0) {
        held[kind] += step < 2 ? kSizes[kind] : -kSizes[kind];
        text += fmt::format("{} {}\n", step < 2 ? '+' : '-', kind);
      }
      if (held[0] + held[1] > at_peak[0] + at_peak[1]) at_peak = held;
    }
    const Profile profile = read_bytes(text).profile;
    const SampleTable& samples = profile.samples;
    for (std::int64_t tick = 0; tick < std::ssize(at_ticks); ++tick) {
      const std::int64_t moment = (tick + 1) * 10'000'000 - profile.metadata.first_sample_nanos;
      std::int64_t sum = 0;
      for (std::size_t s = 0; s < samples.size(); ++s)
        sum += samples.is_held_at(s, moment) ? samples.held[s] : 0;
      RC_ASSERT(sum == at_ticks[tick]);
    }
    const auto expected = [](const std::array<std::int64_t, 2>& bytes) {
      const std::string first = bytes[0] > 0 ? kKeep + std::to_string(bytes[0]) : "";
      return bytes[1] == 0
                 ? first
                 : fmt::format("{}{}{}{}", first, first.empty() ? "" : ", ", kLoad, bytes[1]);
    };
    RC_ASSERT(stacks_of(profile, "peak_space") == expected(at_peak));
    RC_ASSERT(stacks_of(profile, "leaked_space") == expected(held));
  });
}

TEST_CASE("a long run of heaptrack gets a coarser clock, and keeps its sums and its peak") {
  constexpr int kTicks = 150'000;
  std::string text = kHeaptrackTables;
  for (int tick = 1; tick <= kTicks; ++tick)
    text += fmt::format("{}+ 0\n- 0\nc {:x}\n", tick == kTicks - 77 ? "+ 1\n- 1\n" : "", tick);
  const Profile profile = read_bytes(text).profile;
  CHECK(profile.samples.size() < 110'000);
  CHECK(stacks_of(profile, "peak_space") == kLoad + "256");
  CHECK(metric_total(profile, find_metric(profile, "alloc_objects")) == kTicks + 1);
}

TEST_CASE("zstd is unpacked") {
  const std::string packed = read_whole(testdata("c-heaps/heaptrack.atlas.zst"));
  const Read whole = read_bytes(packed);
  CHECK(metric_total(whole.profile, default_metric(whole.profile)) == 2'168'704);
  CHECK(whole.warnings.empty());
  // A frame of one raw block.
  const std::string frame =
      "\x28\xb5\x2f\xfd\x20\x06\x31\0\0"
      "a;b 1\n"s;
  check_cases({{"two frames", frame + frame, "a;b 2"},
               {"a cut", frame + frame.substr(0, 7), "a;b 1", "the zstd data is cut short"},
               {"damage", frame + "no frame at all", "a;b 1", "the zstd data is damaged"}});
  CHECK_THAT(error_of(packed, {.inflated_size = 100}), Catch::Contains("--inflate-limit"));
}

std::string massif_snapshot(int bytes, const std::string& kind, const std::string& rows = "") {
  return fmt::format("#---\nsnapshot=1\n#---\ntime=5\nmem_heap_B={}\nheap_tree={}\n{}", bytes, kind,
                     rows);
}

TEST_CASE("massif's trees are turned over") {
  const std::string head = "desc: (none)\ncmd: ./app\ntime_unit: i\n";
  const std::string peak =
      massif_snapshot(100, "peak", R"(n2: 100 (heap allocation functions) malloc
 n2: 90 0x1: load(int) (a.c:7)
  n0: 60 0x2: main (a.c:27)
  n0: 20 0x3: ??? (in /lib/libx.so)
 n0: 10 in 3 places, all below massif's threshold (1.00%)
)");
  const std::string stacks =
      "[/lib/libx.so+0x0];load@a.c:7 20, [below massif's threshold] 10, load@a.c:7 10, "
      "main@a.c:27;load@a.c:7 60";
  const std::string small =
      massif_snapshot(5, "detailed", "n1: 5 (heap)\n n0: 5 0x4: keep (a.c:2)\n");
  check_dialect_cases({
      {"the peak", head + small + peak + massif_snapshot(7, "empty"), stacks},
      {"the end, if it has a tree", head + peak + small, "keep@a.c:2 5", "", "inuse_space"},
      {"no end otherwise", head + peak + massif_snapshot(7, "empty"), "no such metric", "",
       "inuse_space"},
      {"a peak without a tree", head + small + massif_snapshot(70, "empty"), "keep@a.c:2 5",
       "the heap reached 70B"},
      {"a tree that is cut short",
       head + peak + massif_snapshot(100, "detailed", "n2: 100 (heap)\n"), stacks,
       "its tree is cut short"},
  });
  CHECK_THAT(error_of(head + massif_snapshot(7, "empty")), Catch::Contains("--detailed-freq=1"));
}

TEST_CASE("DHAT's sums") {
  const auto file = [](const std::string& mode, const std::string& frames) {
    return json("{'dhatFileVersion':2,'mode':'" + mode +
                "',\n'pps':[{'tb':9,'tbk':3,'gb':6,'eb':2,'fs':[1,2,3]}" + frames + "],\n" +
                "'ftbl':['[root]','0x1: malloc (in /usr/libexec/vgpreload_dhat-amd64-linux.so)',"
                "'0x2: app::load (src/a.rs:7:13)','0x3: main (a.c:2)']}\n");
  };
  const std::string stack = "main@a.c:2;app::load@src/a.rs:7";
  check_dialect_cases({
      {"the peak comes first", file("heap", ""), stack + " 6"},
      {"leaks", file("rust-heap", ""), stack + " 2", "", "leaked_space"},
      {"blocks", file("heap", ""), stack + " 3", "", "alloc_objects"},
      {"copies are no allocations", file("copy", ""), "no such metric", "", "alloc_space"},
      {"a missing frame", file("heap", ",{'gb':1,'fs':[9]}"), stack + " 6", "a frame is missing"},
  });
  CHECK_THAT(error_of(json("{'dhatFileVersion':3,'pps':[]}")), Catch::Contains("version 3"));
}

TEST_CASE("jemalloc's samples are scaled, and its own frames are left out") {
  const std::string map =
      "\nMAPPED_LIBRARIES:\n1000-2000 r-xp 00000000 fe:00 1 /app\n7000-8000 r-xp 00000000 fe:00 2 "
      "/lib/libjemalloc.so.2\n";
  const std::string records =
      "heap_v2/100\n  t*: 2: 200 [4: 400]\n@ 0x7100 0x1101 0x1201\n  t*: 2: 200 [4: 400]\n  t0: 2: "
      "200 [4: 400]\n";
  const std::string stack = "[/app+0x1200];[/app+0x1100] ";
  check_dialect_cases({
      // 200 / (1 - exp(-1))
      {"in use", records + map, stack + "316"},
      {"allocated", records + map, stack + "6", "", "alloc_objects"},
      {"without prof_accum", replaced(records, "[4: 400]", "[0: 0]") + map, "no such metric", "",
       "alloc_space"},
      {"damaged counts", records + "@ 0x1301\n  t*: 2: x\n" + map, stack + "316",
       "neither a stack nor its counts"},
  });
  CHECK_THAT(read_bytes(records).warnings, Catch::Contains("ends before its memory map"));
}

TEST_CASE("a snapshot of tracemalloc is data") {
  const std::string start =
      "\x80\x02"
      "ctracemalloc\nSnapshot\n)\x81}X\x06\0\0\0traces]("s;
  const std::string frames = "X\x04\0\0\0a.pyq\0K\x0c\x86h\0K\x28\x86\x86q\x01"s;
  const std::string block = "(K\0M\0\x01"s + frames + "K\x02t";
  const std::string again = "(K\0K\x10h\x01K\x02t"s;
  const std::string end = "esb.";
  const std::string stack = "a.py:40@a.py:40;a.py:12@a.py:12 ";
  check_cases({
      {"blocks that share a traceback", start + block + again + end, stack + "272"},
      {"their number", start + block + again + end, stack + "2", "", "inuse_objects"},
      {"a traceback that was cut", start + replaced(block, "K\x02t", "K\x09t") + end,
       "[truncated];" + stack + "256"},
      {"names", start + block + "h\0K\x0cX\x01\0\0\0f\x87"s + end, "a.py:40@a.py:40;f@a.py:12 256"},
      {"a call is only a value", start + block + "cos\nsystem\nX\x04\0\0\0exit\x85R"s + end,
       stack + "256", "it is not a block of memory"},
      {"a cut after one batch", start + block + "e(" + again, stack + "256",
       "blocks may be missing"},
  });
  CHECK_THAT(error_of(start + "h\x07" + end), Catch::Contains("a reference leads nowhere"));
}

TEST_CASE("Firefox's native allocations have lifetimes") {
  const Read read =
      read_bytes(json(R"({'meta':{'interval':1,'preprocessedProfileVersion':50},'threads':[{
    'stringArray':['load','moz_xmalloc'],'funcTable':{'name':[0,1]},'frameTable':{'func':[0,1]},
    'stackTable':{'frame':[0,1],'prefix':[null,0]},'samples':{'stack':[]},
    'nativeAllocations':{'stack':[1,1,0,1],'time':[1,2,3,4],'weight':[5,7,-5,1],'memoryAddress':[8,9,8,8]}}]})"));
  CHECK(stacks_of(read.profile, "peak_space") == "load 12");
  CHECK(stacks_of(read.profile, "inuse_space") == "load 8");
  const auto steps = held_steps(read.profile.samples, [](std::size_t) { return true; });
  CHECK(steps.at(2).time == 2'000'000);
  CHECK(steps.at(2).amount == 7);
}

}  // namespace
}  // namespace emberline::test
