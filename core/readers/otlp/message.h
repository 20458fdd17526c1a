#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/readers/common/samples.h"
#include "core/readers/otlp/encodings.h"

// The parts of OTLP's `ProfilesData` that are read. All its tables are in one dictionary, which
// comes after the samples. A field whose name is that of a table's entry is an index into that
// table, and the entry at index 0 stands for none.
namespace emberline::otlp {

using Index = std::uint64_t;
using Indexes = std::vector<Index>;

/// A key or a string value is either spelled out or an index into the strings.
struct Attribute {
  std::string key;
  Index key_string = 0;
  std::string text;
  Index text_string = 0;
  std::optional<std::int64_t> number;
  Index unit_string = 0;
};

struct ValueType {
  Index type_string = 0;
  Index unit_string = 0;
};

struct Sample {
  Index stack = 0;
  Indexes attributes;
  /// Each is one observation of the profile's one metric. Either list may be empty.
  std::vector<std::int64_t> values;
  std::vector<std::int64_t> timestamps;
};

struct Profile {
  ValueType sample_type;
  ValueType period_type;
  std::int64_t period = 0;
  std::int64_t time_nanos = 0;
  std::int64_t duration_nanos = 0;
  Indexes attributes;
  std::vector<Sample> samples;
};

/// What was profiled, such as one process.
struct Resource {
  std::vector<Attribute> attributes;
  std::vector<Profile> profiles;
};

struct Mapping {
  std::uint64_t start = 0;
  std::uint64_t limit = 0;
  std::uint64_t offset = 0;
  Index file_string = 0;
  Indexes attributes;
};

struct Line {
  Index function = 0;
  std::int64_t line = 0;
  std::int64_t column = 0;
};

struct Location {
  Index mapping = 0;
  std::uint64_t address = 0;
  /// Innermost first.
  std::vector<Line> lines;
};

struct Function {
  Index name_string = 0;
  Index system_name_string = 0;
  Index file_string = 0;
  std::int64_t start_line = 0;
};

struct Message {
  std::vector<Resource> resources;
  std::vector<Mapping> mappings;
  std::vector<Location> locations;
  std::vector<Function> functions;
  std::vector<std::string> strings;
  std::vector<Attribute> attributes;
  /// Each has its locations, leaf first.
  std::vector<Indexes> stacks;
  /// Whether it has a field that only the layouts before OTLP 1.10 have.
  bool is_old = false;
  /// An estimate of its memory, which has been counted in the reader's `Holdings`.
  std::size_t bytes = 0;
};

/// Reads the top-level field at the cursor into `message`. Returns false if it is not one of
/// OTLP's.
bool read_field(Cursor& in, Message& message, Holdings& held);

}  // namespace emberline::otlp
