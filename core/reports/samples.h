#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"

// The samples that a view keeps, one by one and a page at a time.
namespace emberline {

struct PageOptions {
  /// 0, or the `next` of the page before.
  std::uint32_t offset = 0;
  /// The most samples on the page. Very deep stacks make it shorter.
  std::uint32_t limit = 1000;
};

struct SampleLabel {
  std::string key;
  /// A number is given here too, as it is printed.
  std::string text;
  std::optional<std::int64_t> number;
  std::optional<std::string> unit;
};

struct TraceFrame : Place {
  bool inlined = false;
};

struct Trace {
  std::int64_t value = 0;
  /// Text labels by key, then numbers by key.
  std::vector<SampleLabel> labels;
  /// Leaf first; with `invert`, root first.
  std::vector<TraceFrame> frames;
};

struct Traces : Summary {
  /// Absent on the last page.
  std::optional<std::uint32_t> next;
  std::vector<Trace> traces;
};

Traces traces(const Analysis& analysis, const PageOptions& options);

struct RawLine {
  std::string name;
  std::string system_name;
  std::string file;
  std::int32_t line = 0;
  std::int32_t column = 0;
  std::int32_t start_line = 0;
};

struct RawLocation {
  /// The same on every page.
  std::uint32_t id = 0;
  std::string address;
  /// A place in `Info::mappings`, from 1; 0 for none.
  std::uint32_t mapping = 0;
  /// Innermost first; none without symbols.
  std::vector<RawLine> lines;
};

struct RawSample {
  /// One for each metric.
  std::vector<std::int64_t> values;
  /// Ids, leaf first.
  std::vector<std::uint32_t> locations;
  std::vector<SampleLabel> labels;
};

struct Raw {
  /// Absent on the last page.
  std::optional<std::uint32_t> next;
  std::vector<RawSample> samples;
  /// Those of this page's samples, by id.
  std::vector<RawLocation> locations;
};

Raw raw(const Analysis& analysis, const PageOptions& options);

/// Calls `visit` with each page of `traces` or `raw`.
template <class Report, class Visit>
void for_each_page(Report report, const Analysis& analysis, Visit visit) {
  for (std::optional<std::uint32_t> offset = 0; offset;) {
    const auto page = report(analysis, {*offset});
    offset = page.next;
    visit(page);
  }
}

}  // namespace emberline
