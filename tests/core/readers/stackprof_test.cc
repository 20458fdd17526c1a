#include <catch2/catch.hpp>

#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

TEST_CASE("stackprof's JSON") {
  const auto profile = [](const std::string& mode, const std::string& raw) {
    return json(
        "{" + raw +
        "'interval':10,'gc_samples':0,'frames':{"
        "'5000000000':{'name':'A#f','file':'a.rb','line':1,'samples':3,'total_samples':4,"
        "'edges':{'2':1,'5000000000':90},'lines':{'2':[94,1],'3':[2,2]}},"
        "'2':{'name':'Array#map','file':'<cfunc>','line':null,'samples':1,'total_samples':1}},"
        "'mode':'" +
        mode + "'}");
  };
  const std::string raw = "'raw':[1,5000000000,3,2,5000000000,2,1],";
  const std::string deltas = "'raw_timestamp_deltas':[1,2,3,40],";
  const std::string by_self_lines = "A#f@a.rb:2 1, A#f@a.rb:3 2, A#f@a.rb;Array#map 1";
  check_dialect_cases({
      {"a call graph keeps its self costs, though its edges count recursion", profile("cpu", ""),
       by_self_lines},
      {"stacks without lines take those of the graph", profile("cpu", raw + deltas), by_self_lines},
      {"wall time comes from the timestamps",
       profile("wall", raw + deltas + "'raw_lines':[1,3,3,2,2,0,1],"),
       "A#f@a.rb:2;Array#map 40000, A#f@a.rb:3 6000"},
      {"a sample of objects stands for an interval of them", profile("object", raw),
       "A#f@a.rb:2 10, A#f@a.rb:3 20, A#f@a.rb;Array#map 10"},
      {"a stack that is longer than the list", profile("cpu", "'raw':[1,2,4,9,2],"), "Array#map 4",
       "damaged"},
  });
}

}  // namespace
}  // namespace emberline::test
