#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"

// Reports that list the samples which a view keeps, one page at a time.
namespace emberline {

struct PageOptions {
  /// 0 for the first page, and after that the previous page's `next`.
  std::uint32_t offset = 0;
  /// The most samples on the page. Very deep stacks make it shorter.
  std::uint32_t limit = 1000;
};

struct SampleLabel {
  std::string key;
  /// The value as it is printed, also for a numeric label.
  std::string text;
  std::optional<std::int64_t> number;
  std::optional<std::string> unit;
};

struct TraceFrame : Place {
  bool inlined = false;
};

/// One sample, with its value in the view's metric.
struct Trace {
  std::int64_t value = 0;
  /// Text labels come first and then numeric ones, each sorted by key.
  std::vector<SampleLabel> labels;
  /// Leaf first, or root first if the view is inverted.
  std::vector<TraceFrame> frames;
};

struct Traces : Summary {
  /// Absent on the last page.
  std::optional<std::uint32_t> next;
  std::vector<Trace> traces;
};

/// Returns a page of samples with their stacks, like pprof's `traces`. Samples with an empty stack
/// are skipped.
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
  /// A location has the same id on every page.
  std::uint32_t id = 0;
  std::string address;
  /// An index into `Info::mappings` plus 1, or 0 for no mapping.
  std::uint32_t mapping = 0;
  /// The inlined calls, innermost first. It is empty if the location has no symbols.
  std::vector<RawLine> lines;
};

struct RawSample {
  /// One value for each of the profile's metrics.
  std::vector<std::int64_t> values;
  /// The ids of the stack's locations, leaf first.
  std::vector<std::uint32_t> locations;
  std::vector<SampleLabel> labels;
};

struct Raw {
  /// Absent on the last page.
  std::optional<std::uint32_t> next;
  std::vector<RawSample> samples;
  /// The locations that this page's samples use, sorted by id.
  std::vector<RawLocation> locations;
};

/// Returns a page of samples in the structure of a pprof file, like pprof's `raw`.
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
