#include "core/readers/json/writer_dialects.h"

#include <algorithm>
#include <string>

#include "core/base/text.h"

namespace emberline {
namespace {

constexpr std::array kAustinTracks{
    TrackKind{"CPU time profile for ", "cpu"},
    TrackKind{"Wall time profile for ", "wall"},
    TrackKind{"Memory allocation profile for ", "alloc_space"},
    TrackKind{"Memory deallocation profile for ", "freed_space"},
};

constexpr std::array kWriterDialects{
    // "args": {"filename": "app.py", "line": 12}. A new span starts whenever the line changes.
    WriterDialect{.writer = "py-spy",
                  .exporter = "py-spy",
                  .category = "py-spy",
                  .lines = LineMeaning::running,
                  .has_places = true,
                  .has_owner_frames = true},
    WriterDialect{.writer = "rbspy", .exporter = "rbspy", .lines = LineMeaning::running},
    WriterDialect{.writer = "Austin",
                  .exporter = "austin",
                  .lines = LineMeaning::running,
                  .tracks = kAustinTracks},
    WriterDialect{.writer = "Emberline", .exporter = "emberline", .lines = LineMeaning::running},
    WriterDialect{.writer = "pyinstrument",
                  .exporter = "pyinstrument",
                  .lines = LineMeaning::start,
                  .fillers = {"[self]"}},
    // The library that dotnet-trace and PerfView write both formats with.
    WriterDialect{.writer = "TraceEvent (dotnet-trace, PerfView)",
                  .exporter = "microsoft.diagnostics.tracing.traceevent",
                  .category = "sampleevent",
                  .has_owner_frames = true,
                  .fillers = {"(Non-Activities)", "Threads"},
                  .states = {"CPU_TIME", "UNMANAGED_CODE_TIME"}},
    // "name": "parse (app.py:12)"
    WriterDialect{.writer = "VizTracer",
                  .category = "fee",
                  .lines = LineMeaning::start,
                  .writes_children_first = true},
    // `Total Frontend` and its like each get a thread of their own. lld writes the same.
    WriterDialect{.writer = "LLVM's time trace",
                  .argument = "avg ms",
                  .writes_children_first = true,
                  .summary_prefix = "Total "},
    // "args": {"location": "CMakeLists.txt:12"}. A span is one command, where it is called.
    WriterDialect{.writer = "CMake",
                  .category = "cmake",
                  .argument = "functionArgs",
                  .lines = LineMeaning::running,
                  .has_places = true},
    // {"name": "parse(app.js:15:9)", "line": "15", "funcLine": "14"}
    WriterDialect{.writer = "Hermes", .stack_frame_key = "funcLine", .lines = LineMeaning::running},
    // "args": {"url": "app.js", "line": 15, "funcLine": "904"}
    WriterDialect{.writer = "hermes-profile-transformer",
                  .argument = "allocatedName",
                  .lines = LineMeaning::running,
                  .has_places = true,
                  .has_generated_starts = true},
};

template <class Fits>
const WriterDialect* first_dialect(Fits fits) {
  const auto* const found = std::ranges::find_if(kWriterDialects, fits);
  return found == kWriterDialects.end() ? nullptr : found;
}

}  // namespace

const WriterDialect* dialect_with(std::string_view WriterDialect::* field, std::string_view text) {
  if (text.empty()) return nullptr;
  return first_dialect([&](const WriterDialect& row) { return row.*field == text; });
}

const WriterDialect* dialect_with_argument(std::string_view key) {
  // This is asked of every key in a trace's `args`, and the first letter rules most of them out.
  static constexpr auto kFirstLetters = [] {
    std::array<bool, 256> letters{};
    for (const WriterDialect& row : kWriterDialects) {
      if (!row.argument.empty()) letters[static_cast<unsigned char>(row.argument[0])] = true;
    }
    return letters;
  }();
  const bool may_fit = !key.empty() && kFirstLetters[static_cast<unsigned char>(key[0])];
  return may_fit ? dialect_with(&WriterDialect::argument, key) : nullptr;
}

const WriterDialect* dialect_of_exporter(std::string_view exporter) {
  const std::string lower = to_lower(exporter);
  return first_dialect([&](const WriterDialect& row) {
    return !row.exporter.empty() && lower.find(row.exporter) != npos;
  });
}

const WriterDialect* dialect_with_state(std::string_view frame) {
  if (frame.empty()) return nullptr;
  return first_dialect(
      [&](const WriterDialect& row) { return std::ranges::count(row.states, frame) > 0; });
}

}  // namespace emberline
