#include <map>
#include <set>

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "core/readers/graph/call_graph.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

using namespace std::string_literals;

std::string int32(std::size_t number) {
  return bytes_of_number(static_cast<std::uint32_t>(number));
}

TEST_CASE(".jlprof") {
  const auto words = [](const std::vector<std::uint64_t>& numbers) {
    std::string bytes = bytes_of_number(numbers.size());
    for (const std::uint64_t number : numbers) bytes += bytes_of_number(number);
    return bytes;
  };
  const auto frame = [](const std::string& name, const std::string& line, char from_c) {
    return int32(name.size()) + name + int32(4) + "a.jl" + line + from_c + '\0';
  };
  const auto file = [&](const std::vector<std::uint64_t>& data, const std::string& line) {
    return "JLPROF\1\0\4\3\2\1\1"s + words(data) + words({0, 0}).substr(0, 8) +
           bytes_of_number(std::uint64_t{10}) + int32(2) + frame("inner", line, 0) +
           frame("outer", line, 0) + bytes_of_number(std::uint64_t{20}) + int32(1) +
           frame("jl_gc_alloc", line, 1);
  };
  const std::string wide = bytes_of_number(std::int64_t{7});
  check_cases({
      {"with metadata, a stray 0 and a sleeper",
       file({20, 0, 10, 2, 9, 9, 1, 0, 0, 10, 3, 9, 9, 2, 0, 0}, wide),
       "outer@a.jl:7|inner@a.jl:7+gc;[+0x0]+c;jl_gc_alloc@a.jl:7+c+gc 1 thread=2",
       "1 samples of sleeping threads"},
      {"without metadata", file({10, 0, 10, 0}, wide), "outer@a.jl:7|inner@a.jl:7 2"},
      {"from a 32-bit Julia", file({10, 0}, int32(7)), "outer@a.jl:7|inner@a.jl:7 1"},
  });
}

TEST_CASE("pstats") {
  const auto key = [](char name, std::size_t line) {
    return ")\3z\4a.pyi" + int32(line) + "z\1" + name;
  };
  const auto stats = [](std::size_t calls, double self, double total) {
    return ")\5i" + int32(calls) + "i" + int32(calls) + "g" + bytes_of_number(self) + "g" +
           bytes_of_number(total);
  };
  // The pure-Python profiler gives each caller only a count.
  const std::string file = "{" + key('f', 9) + stats(4, 2, 2) + "{" + key('m', 1) + "i" + int32(3) +
                           key('m', 5) + "i" + int32(1) + "0" + key('m', 1) + stats(1, 0, 1.5) +
                           "{0" + key('m', 5) + stats(1, 0, 0.5) + "{00";
  check_cases({
      {"time follows the counts", file,
       "m:1@a.py:1;f@a.py:9 1500000000, m:5@a.py:5;f@a.py:9 500000000"},
      {"calls", file, "m:1@a.py:1 1, m:1@a.py:1;f@a.py:9 3, m:5@a.py:5 1, m:5@a.py:5;f@a.py:9 1",
       "", "calls"},
  });
  CHECK_THAT(error_of("{)\3c"), Catch::Contains("python -m cProfile"));
}

TEST_CASE("JFR") {
  const std::string chunk = read_whole(testdata("java-jfr/recording.jfr"));
  CHECK_THAT(stacks_of(read_bytes(chunk).profile, "alloc_space"),
             Catch::Contains("market.Book.prices()@market/Book.java:22") &&
                 Catch::Contains("class=long[] thread=main"));
  const std::size_t samples = read_bytes(chunk).profile.samples.size();
  const Read more = read_bytes(chunk + chunk + chunk.substr(0, 5000));
  CHECK(more.profile.samples.size() == 2 * samples);
  CHECK_THAT(more.warnings,
             Catch::Contains("cut short at byte " + std::to_string(2 * chunk.size() + 5000)));
}

/// The graph that a profiler would have recorded for some stacks, and what is true of them.
struct Recording {
  RecordedGraph graph;
  std::map<LocationId, std::int64_t> self;
  std::map<LocationId, std::int64_t> total;
  std::set<LocationId> recursive;

  /// Function n is at location n + 1.
  void add(const std::vector<std::uint32_t>& stack, std::int64_t cost) {
    const auto location = [](std::uint32_t function) {
      return static_cast<LocationId>(function + 1);
    };
    graph.selves.push_back({stack.back(), location(stack.back()), {cost}});
    self[location(stack.back())] += cost;
    for (std::size_t i = 1; i < stack.size(); ++i) {
      graph.calls.push_back({stack[i - 1], stack[i], location(stack[i - 1]), {cost}});
    }
    for (const std::uint32_t function : std::set(stack.begin(), stack.end())) {
      total[location(function)] += cost;
      if (std::ranges::count(stack, function) > 1) recursive.insert(location(function));
    }
  }
};

Profile estimate(const RecordedGraph& graph) {
  ProfileBuilder out;
  out.add_metric({"cost", "count"});
  for (std::uint32_t f = 0; f < graph.function_count; ++f)
    out.symbols().location(std::to_string(f));
  Input in(open_bytes(""), {});
  Warnings warnings;
  ReadContext context{in, out, warnings};
  estimate_stacks(graph, context);
  return std::move(out).finish();
}

Recording recording_of(const Profile& profile) {
  Recording recording;
  for (std::size_t s = 0; s < profile.samples.size(); ++s) {
    std::vector<std::uint32_t> stack;
    for (StackId at = profile.samples.stack[s]; at != StackId::empty;
         at = profile.stacks.caller[at]) {
      stack.insert(stack.begin(), index_of(profile.stacks.location[at]) - 1);
    }
    recording.add(stack, profile.samples.values[0][s]);
  }
  return recording;
}

TEST_CASE("stacks estimated from a call graph") {
  rc::prop("keep every self cost, and the total of each function that is not recursive", [] {
    constexpr std::uint32_t kFunctions = 12;
    const auto any = rc::gen::resize(100, rc::gen::inRange(1U, kFunctions));
    Recording truth;
    truth.graph.function_count = kFunctions;
    for (int left = *rc::gen::inRange(1, 15); left > 0; --left) {
      auto stack = *rc::gen::resize(6, rc::gen::container<std::vector<std::uint32_t>>(any));
      // Mostly in order, or everything would be one cycle.
      if (*rc::gen::inRange(0, 3) > 0) std::ranges::sort(stack);
      stack.insert(stack.begin(), 0);
      truth.add(stack, *rc::gen::inRange<std::int64_t>(1, 1'000'000'000));
    }
    Recording estimated = recording_of(estimate(truth.graph));
    RC_ASSERT(estimated.self == truth.self);
    for (const auto& [location, total] : truth.total) {
      if (truth.recursive.contains(location)) continue;
      RC_ASSERT(std::abs(estimated.total[location] - total) <= truth.total.begin()->second / 1000);
    }
  });

  SECTION("paths do not multiply") {
    // Each of 60 layers has two functions, which both call both of the next: 2^60 paths.
    RecordedGraph graph{.function_count = 120};
    for (std::uint32_t f = 0; f < graph.function_count; ++f) {
      const auto location = static_cast<LocationId>(f + 1);
      if (f >= 118) graph.selves.push_back({f, location, {std::int64_t{1} << 60}});
      for (std::uint32_t side = 0; side < 2 && f < 118; ++side) {
        graph.calls.push_back({f, f / 2 * 2 + 2 + side, location, {std::int64_t{1} << 59}});
      }
    }
    CHECK(estimate(graph).stacks.caller.size() < 1'000'000);
  }
}

}  // namespace
}  // namespace emberline::test
