#include <catch2/catch.hpp>

#include "tests/core/readers/protobuf_text.h"
#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

using proto::bytes;
using proto::number;

TEST_CASE("simpleperf's report") {
  const auto report = [](const std::vector<std::string>& records) {
    std::string file = "SIMPLEPERF" + bytes_of_number<std::uint16_t>(1);
    for (const std::string& record : records)
      file += bytes_of_number<std::uint32_t>(record.size()) + record;
    return file + bytes_of_number<std::uint32_t>(0);
  };
  const auto sample = [](int time, int file, int event) {
    return bytes(1, number(1, time) + number(2, 9) + bytes(3, number(2, file)) + number(4, 5) +
                        number(5, event));
  };
  const std::string events = bytes(5, bytes(1, "cpu-clock") + bytes(1, "sched:sched_switch"));
  const std::string apk = bytes(3, bytes(2, "/base.apk") + bytes(3, "p.A.f"));
  const std::string jit = bytes(3, number(1, 1) + bytes(2, "[JIT app cache]") + bytes(3, "p.A.f"));
  const std::string thread = bytes(4, number(1, 9) + bytes(3, "io"));
  const std::string resumes = bytes(6, number(1, 1) + number(2, 70) + number(3, 9));
  const std::string both = report(
      {events, sample(1, 0, 0), sample(2, 1, 0), sample(30, 0, 1), resumes, apk, jit, thread});
  check_cases({
      {"a method is one function however it runs", both, "p.A.f@p/A.java 10 thread=io tid=9"},
      {"a wait lasts until the thread goes on", both, "p.A.f@p/A.java 40 thread=io tid=9", "",
       "off_cpu"},
      {"lost samples", report({events, sample(1, 0, 0), bytes(2, number(2, 3)), apk, thread}),
       "p.A.f@p/A.java 5 thread=io tid=9", "lost 3 samples"},
  });
  CHECK_THAT(error_of(both.substr(0, 80)), Catch::Contains("before the table that names"));
}

TEST_CASE("Android's method traces") {
  const auto trace = [](const std::string& facts, std::uint16_t version,
                        const std::vector<std::pair<int, int>>& records) {
    std::string file = "*version\n2\n" + facts +
                       "*threads\n1\tmain\n*methods\n0\tp.A\tf\t(I)V\tB.kt\n" +
                       "0x4\tp/A\tg\t()V\tSourceFile\n*end\nSLOW" + bytes_of_number(version) +
                       bytes_of_number<std::uint16_t>(32) + std::string(24, '\0');
    for (const auto& [action, micros] : records)
      file += bytes_of_number<std::uint16_t>(1) + bytes_of_number(action) + bytes_of_number(micros);
    return file;
  };
  const std::string labels = " thread=main tid=1";
  const std::string f = "p.A.f(int)@p/B.kt";
  const std::string both = f + " 3000" + labels + ", " + f + ";p.A.g()@p/A.java 5000" + labels;
  const std::vector<std::pair<int, int>> calls{{0, 0}, {4, 2}, {6, 7}, {1, 8}};
  check_cases({
      {"an exception is an exit", trace("clock=wall\n", 2, calls), both, "", "wall"},
      {"one clock may be the CPU's", trace("clock=thread-cpu\n", 2, calls), both, "", "cpu"},
      {"an exit without an entry", trace("clock=wall\n", 2, {{5, 0}, {0, 1}, {1, 4}}),
       f + " 3000" + labels, "before the trace began"},
      {"fewer records than it states", trace("num-method-calls=6\n", 2, calls), both, "cut short"},
      {"a full buffer", trace("data-file-overflow=true\n", 2, calls), both, "buffer filled up"},
  });
  CHECK_THAT(error_of(trace("", 5, calls)), Catch::Contains("version 5"));
}

}  // namespace
}  // namespace emberline::test
