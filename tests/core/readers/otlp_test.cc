#include <catch2/catch.hpp>

#include "tests/core/readers/protobuf_text.h"
#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

/// A message with one sample of the stack `main`, whose other fields are given.
std::string otlp_message(const std::string& fields, const std::string& unit = "nanoseconds") {
  using proto::bytes;
  using proto::number;
  const std::string profile =
      bytes(1, number(1, 1) + number(2, 2)) + bytes(2, number(1, 1) + fields);
  std::string dictionary = bytes(2, "") + bytes(2, bytes(3, number(1, 1) + number(2, 7))) +
                           bytes(3, "") + bytes(3, number(1, 3) + number(3, 4)) + bytes(6, "") +
                           bytes(6, number(1, 5) + bytes(2, bytes(1, "io"))) + bytes(7, "") +
                           bytes(7, bytes(1, "\1"));
  for (const std::string& text :
       std::vector<std::string>{"", "cpu", unit, "main", "a.go", "thread.name"})
    dictionary += bytes(5, text);
  return bytes(1, bytes(2, bytes(2, profile))) + bytes(2, dictionary);
}

TEST_CASE("OpenTelemetry's profiles") {
  using proto::bytes;
  const auto framed = [](const std::string& message) {
    return std::string(3, '\0') + static_cast<char>(message.size()) + message;
  };
  const std::string plain = otlp_message(bytes(2, "\1") + bytes(4, "\3\4"));
  const std::string times =
      bytes(5, bytes_of_number<std::uint64_t>(5) + bytes_of_number<std::uint64_t>(9));
  check_cases({
      {"values are observations of one metric", plain, "main@a.go:7 7 thread=io"},
      {"a timestamp without a value counts 1", otlp_message(times), "main@a.go:7 2"},
      {"the collector's file", framed(plain) + framed(plain), "main@a.go:7 14 thread=io"},
      {"a message that is cut short is left out", framed(plain) + framed(plain).substr(0, 60),
       "main@a.go:7 7 thread=io", "cut short"},
      {"another unit is another metric", framed(plain) + framed(otlp_message(times, "count")),
       "main@a.go:7 2", "", "cpu_count"},
      {"JSON with its dictionary first",
       json(
           "{'dictionary':{'stringTable':['','cpu','f','ok'],'functionTable':[{},{'nameStrindex':2}"
           "],"
           "'attributeTable':[{},{'keyStrindex':3,'value':{'boolValue':true}}],'stackTable':[{},{'"
           "locationIndices':[1]}],"
           "'locationTable':[{},{'address':'18446744073709551615','lines':[{'functionIndex':1}]}]},"
           "'resourceProfiles':[{'scopeProfiles':[{'profiles':[{'sampleType':{'typeStrindex':1},"
           "'samples':[{'stackIndex':1,'attributeIndices':[1],'values':['9007199254740993']}]}]}]}]"
           "}"),
       "f 9007199254740993 ok=true"},
  });
  // Before 1.10 the values were field 2, the attributes field 3, and the link field 4.
  for (const std::string& old :
       {bytes(2, "\1"), bytes(2, "\1") + bytes(3, "\1") + times, bytes(2, "\x63") + times,
        bytes(2, "\x63") + proto::number(4, 1)}) {
    CHECK_THAT(error_of(otlp_message(old)), Catch::Contains("older layout"));
  }
  CHECK_THAT(
      error_of(json(
          "{'resourceProfiles':[{'scopeProfiles':[{'profiles':[{'sample':[{'value':[1]}]}]}]}],"
          "'dictionary':{'stringTable':['']}}")),
      Catch::Contains("older layout"));
}

}  // namespace
}  // namespace emberline::test
