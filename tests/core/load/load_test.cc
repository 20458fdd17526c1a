#include "core/load/load.h"

#include <random>
#include <ranges>
#include <set>

#include <catch2/catch.hpp>
#include <profile.pb.h>

#include "core/base/text.h"
#include "core/history/evidence.h"
#include "core/reports/top.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

/// A pprof file, made field by field so that a test can then spoil it.
struct PprofFile {
  /// `A:10 MB:30`: stacks of one letter a frame, root first.
  explicit PprofFile(const std::string& stacks, const std::string& metric = "cpu",
                     const std::string& unit = "ms") {
    message.add_string_table("");
    add_metric(metric, unit);
    for (char name = 'A'; name <= 'Z'; ++name) {
      pb::Function& function = *message.add_function();
      function.set_id(id_of(name));
      function.set_name(string({name}));
      pb::Location& location = *message.add_location();
      location.set_id(id_of(name));
      location.add_line()->set_function_id(id_of(name));
    }
    for (const std::string_view stack : split(stacks, ' ')) {
      const auto parts = split(stack, ':');
      pb::Sample& sample = *message.add_sample();
      for (const char name : std::views::reverse(parts[0])) sample.add_location_id(id_of(name));
      sample.add_value(std::stoll(std::string(parts[1])));
    }
  }
  /// Neither dense nor small.
  static std::uint64_t id_of(char name) {
    return name % 2 == 0 ? name : std::uint64_t{1} << (name - 35);
  }
  std::int64_t string(const std::string& text) {
    message.add_string_table(text);
    return message.string_table_size() - 1;
  }
  void add_metric(const std::string& name, const std::string& unit) {
    pb::ValueType& type = *message.add_sample_type();
    type.set_type(string(name));
    type.set_unit(string(unit));
    for (pb::Sample& sample : *message.mutable_sample()) sample.add_value(0);
  }
  std::string bytes() const { return message.SerializeAsString(); }

  pb::Profile message;
};

Loaded load_bytes(const std::vector<std::string>& sources,
                  const std::vector<std::string>& base = {}, const LoadOptions& options = {},
                  const Limits& limits = {}) {
  const TempFolder folder;
  LoadRequest request{.options = options, .limits = limits};
  for (const auto& bytes : sources) {
    request.sources.push_back(folder.write("new" + std::to_string(request.sources.size()), bytes));
  }
  for (const auto& bytes : base) request.base.push_back(folder.write("old", bytes));
  return load(request);
}

std::string table_of(const Loaded& loaded, const View& view = {}) {
  const Analyzer analyzer(loaded.profile);
  const Analysis analysis(analyzer, view);
  return top_as_text(analysis) + " of " + std::to_string(analysis.total()) + analysis.metric().unit;
}

TEST_CASE("CPU time that the duration does not allow gets a warning") {
  const auto warnings_of = [](const std::string& bytes) {
    return join(texts_of(load_bytes({bytes}).warnings), "; ");
  };
  // Each owner has a sample every 100 ms for two seconds.
  const auto perf = [](const std::vector<std::string>& owners) {
    std::string text;
    for (int tenth = 0; tenth < 20; ++tenth) {
      for (const std::string& owner : owners) {
        text.append("a ").append(owner).append(" ").append(std::to_string(tenth / 10.0));
        text.append(": 100000000 cpu-clock:\n\t1a f (/a)\n\n");
      }
    }
    return text;
  };
  CHECK_THAT(warnings_of(perf({"7/8", "7/8"})),
             Catch::Contains("cpu-clock is too high: the thread \"7/a#8\" has 4s of it in a "
                             "recording of 1.90s"));
  CHECK(warnings_of(perf({"7/7", "7/8", "7/9"})).empty());
  CHECK(warnings_of(perf({"0/0", "0/0"})).empty());
  CHECK(warnings_of(perf({"7", "7"})).empty());

  const auto pprof = [](const std::string& metric, const std::string& unit) {
    PprofFile file("A:8000 B:8000", metric, unit);
    file.message.set_duration_nanos(1'000'000'000);
    return file.bytes();
  };
  CHECK(warnings_of(pprof("cpu", "ms")).empty());
  CHECK(warnings_of(pprof("delay", "seconds")).empty());
  CHECK_THAT(warnings_of(pprof("cpu", "seconds")), Catch::Contains("takes 16000 cores"));
}

TEST_CASE("merged inputs have a writer only if they share it") {
  const std::string spy = "thread (8);f 1\n";
  CHECK(load_bytes({spy, spy}).profile->metadata.writer == "py-spy");
  CHECK(load_bytes({spy, "f 1\n"}).profile->metadata.writer.empty());
}

TEST_CASE("inputs merge in the finest unit, and only then cancel") {
  const std::string both_ways = PprofFile("A:5 A:-5 B:1").bytes();
  CHECK(table_of(load_bytes({both_ways})) == "B=1/1 of 11ms");
  CHECK(table_of(load_bytes({both_ways, PprofFile("B:2", "cpu", "seconds").bytes()})) ==
        "B=2001/2001 of 2001ms");
}

TEST_CASE("a comparison has pprof's numbers, and keeps both sides") {
  const std::vector after{PprofFile("A:15 B:10 C:1").bytes()};
  const std::vector before{PprofFile("A:10 B:30 C:1").bytes()};
  CHECK(table_of(load_bytes(after, before)) == "B=-20/-20 A=5/5 of 41ms");
  const Loaded subtracted = load_bytes(after, before, {.base_mode = BaseMode::subtract});
  CHECK(table_of(subtracted) == "B=-20/-20 A=5/5 of 25ms");
  CHECK(table_of(subtracted, {.keep_unchanged = true}) == "B=-20/-20 A=5/5 C=0/0 of 25ms");
  CHECK(table_of(load_bytes(after, before, {.normalize = true})) ==
        "A=14/14 B=-14/-14 C=1/1 of 41ms");

  const Analyzer analyzer(subtracted.profile);
  const Row row = top({analyzer, {}}, {}).rows.at(0);
  CHECK(std::pair(row.before->self, row.after->self) ==
        std::pair<std::int64_t, std::int64_t>(30, 10));
}

TEST_CASE("inputs that do not fit together say what differs") {
  const std::string cpu = PprofFile("A:1").bytes();
  CHECK_THROWS_WITH(load_bytes({cpu, PprofFile("A:1", "space").bytes()}),
                    "the profiles have no metric in common: new0 has cpu; new1 has space");
  CHECK_THROWS_WITH(load_bytes({cpu}, {PprofFile("A:1", "cpu", "bytes").bytes()}),
                    "the profiles differ in their units: new0 has cpu in ms, old has cpu in bytes");
  const Loaded partly = load_bytes({"", cpu});
  CHECK(table_of(partly) == "A=1/1 of 1ms");
  CHECK_THAT(partly.warnings.at(0).text, Catch::Contains("left out") && Catch::Contains("new0"));
}

TEST_CASE("drop_frames spares the root, and moves cost to the caller") {
  PprofFile file("BMABD:1 MBD:2 MKD:4");
  file.message.set_drop_frames(file.string("B|K"));
  file.message.set_keep_frames(file.string("K"));
  const Loaded loaded = load_bytes({file.bytes()});
  CHECK(stacks_as_text({Analyzer(loaded.profile), {}}) == "B;M;A 1, M 2, M;K;D 4");
  CHECK_THAT(table_of(load_bytes({file.bytes()}, {}, {.all_frames = true})),
             Catch::StartsWith("D=7/7"));
}

TEST_CASE("an inlined frame that drop_frames removes says nothing about its file") {
  PprofFile file("MZ:1");
  for (pb::Function& function : *file.message.mutable_function())
    function.set_filename(file.string("a.c"));
  // `B` is inlined into `Z`. A location lists its innermost line first.
  pb::Location& location = *file.message.mutable_location('Z' - 'A');
  location.mutable_line(0)->set_function_id(PprofFile::id_of('B'));
  location.mutable_line(0)->set_line(7);
  location.add_line()->set_function_id(PprofFile::id_of('Z'));
  file.message.set_drop_frames(file.string("B"));
  const Loaded loaded = load_bytes({file.bytes()});
  const auto evidence = gather_evidence(*loaded.profile, {});
  std::set<std::string> names;
  for (const auto& [id, function] : evidence[Run::main].begin()->second.functions)
    names.insert(function.name.word);
  CHECK(names == std::set<std::string>{"M", "Z"});
}

TEST_CASE("a default metric that is all zero gives way") {
  PprofFile file("A:3", "alloc_space", "bytes");
  file.add_metric("inuse_space", "bytes");
  const Loaded loaded = load_bytes({file.bytes()});
  CHECK(table_of(loaded) == "A=3/3 of 3bytes");
  CHECK_THAT(loaded.warnings.at(0).text, Catch::Contains("inuse_space is 0 everywhere"));
}

TEST_CASE("a damaged sample is skipped with a warning") {
  PprofFile file("A:1 B:2 C:4 D:8");
  file.message.mutable_sample(1)->add_location_id(9999);
  file.message.mutable_sample(2)->add_value(1);
  const Loaded loaded = load_bytes({file.bytes()});
  CHECK(table_of(loaded) == "D=8/8 A=1/1 of 9ms");
  CHECK(texts_of(loaded.warnings) ==
        std::vector<std::string>{
            "new0: skipped 1 record: a sample names an unknown location (at sample 2)",
            "new0: skipped 1 record: a sample has the wrong number of values (at sample 3)"});
}

TEST_CASE("a pprof file that cannot be trusted is refused with its cause") {
  const auto refusal = [](const auto& spoil, const Limits& limits = {}) -> std::string {
    PprofFile file("A:1 B:2");
    file.message.set_time_nanos(1);
    const std::string extra = spoil(file);
    try {
      return table_of(load_bytes({file.bytes() + extra}, {}, {}, limits));
    } catch (const std::exception& error) {
      return error.what();
    }
  };
  using Catch::Contains;
  CHECK_THAT(refusal([](PprofFile& f) { return f.bytes(); }), Contains("joined end to end"));
  CHECK_THAT(refusal([](PprofFile& f) { return f.message.mutable_function(0)->set_name(999), ""; }),
             Contains("refers to string 999"));
  CHECK_THAT(refusal([](PprofFile& f) { return f.message.add_location()->set_id('B'), ""; }),
             Contains("two locations have the id 66"));
  CHECK_THAT(refusal([](PprofFile& f) {
               return f.message.mutable_sample(0)->set_value(0, INT64_MAX), "";
             }),
             Contains("more than a 64-bit number"));
  CHECK_THAT(refusal([](PprofFile&) { return ""; }, {.memory = 100}),
             Contains("memory limit of 100B"));
}

TEST_CASE("fields may come in any order, and unpacked") {
  PprofFile file("A:1");
  // A sample of B, worth 2, with a field of the future between its two.
  const std::string sample("\x12\x07\x08\x42\xf8\x01\x00\x10\x02", 9);
  CHECK(table_of(load_bytes({sample + file.bytes() + sample})) == "B=4/4 A=1/1 of 5ms");
}

TEST_CASE("stacks that end in the same bytes as their neighbours are read whole") {
  // Ids of one to four bytes, many of which differ only in their first.
  const std::vector<std::uint64_t> ids{1, 129, 130, 1 << 14 | 1, 1 << 14 | 129, 1 << 21 | 129};
  PprofFile file("A:0");
  for (std::size_t i = 0; i < ids.size(); ++i) {
    pb::Location& location = *file.message.add_location();
    location.set_id(ids[i]);
    location.add_line()->set_function_id(PprofFile::id_of(static_cast<char>('B' + i)));
  }
  std::mt19937 random(7);
  std::vector<std::size_t> stack;
  std::string expected = "A 0";
  for (int weight = 1; weight <= 500; ++weight) {
    stack.resize(std::min<std::size_t>(stack.size(), random() % 30));
    do stack.push_back(random() % ids.size());
    while (random() % 4 != 0);
    pb::Sample& sample = *file.message.add_sample();
    for (const std::size_t i : std::views::reverse(stack)) sample.add_location_id(ids[i]);
    sample.add_value(weight);
    expected += ",";
    for (const std::size_t i : stack) expected += {' ', static_cast<char>('B' + i)};
    expected += " " + std::to_string(weight);
  }
  const View view{.granularity = Granularity::functions};
  CHECK(stacks_as_text({Analyzer(load_bytes({file.bytes()}).profile), view}) ==
        stacks_as_text({Analyzer(profile_of(expected)), view}));
}

TEST_CASE("the memory limit is for all the inputs of a load, and none is left out for it") {
  const std::string bytes = PprofFile("A:1 B:2").bytes();
  const Limits limits{.memory = 8 * load_bytes({bytes}).profile->bytes()};
  CHECK(table_of(load_bytes({bytes}, {}, {}, limits)) == "B=2/2 A=1/1 of 3ms");
  CHECK_THROWS_WITH(load_bytes(std::vector(9, bytes), {}, {}, limits),
                    Catch::Contains("memory limit"));
}

TEST_CASE("a real profile cut anywhere gives an error or a warning") {
  const std::string whole = read_whole(testdata("go-search/before.mutex.pb.gz"));
  for (std::size_t length = 0; length < whole.size();
       length += length + 40 < whole.size() ? 37 : 1) {
    CAPTURE(length);
    std::string told;
    try {
      told = join(texts_of(load_bytes({whole.substr(0, length)}).warnings), " ");
    } catch (const std::exception& error) {
      told = error.what();
    }
    REQUIRE_THAT(told, Catch::Contains(length < 2 ? "new0: " : "cut short"));
  }
}

}  // namespace
}  // namespace emberline::test
