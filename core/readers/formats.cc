#include "core/readers/formats.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/unwrap.h"
#include "core/readers/android/android.h"
#include "core/readers/apple/apple.h"
#include "core/readers/common/text_table.h"
#include "core/readers/dotnet/nettrace.h"
#include "core/readers/dumps/dumps.h"
#include "core/readers/folded/folded.h"
#include "core/readers/format_table.h"
#include "core/readers/graph/graph_formats.h"
#include "core/readers/jfr/jfr.h"
#include "core/readers/json/document.h"
#include "core/readers/julia/julia.h"
#include "core/readers/legacy/legacy.h"
#include "core/readers/memory/memory.h"
#include "core/readers/near_misses.h"
#include "core/readers/otlp/otlp.h"
#include "core/readers/perf/perf.h"
#include "core/readers/perfview.h"
#include "core/readers/pprof/pprof.h"

namespace emberline {
namespace {

bool is_near_miss(std::string_view head) { return !near_miss(head).empty(); }

void refuse_near_miss(ReadContext& context) {
  throw bad_input(std::string(near_miss(head_of(context.in))));
}

/// The first format that recognises the input reads it. Formats with a distinctive start come
/// first, and the loosest test comes last. Near misses are refused before the looser tests for text
/// could accept one.
constexpr std::array kFormats{
    Format{"JFR", is_jfr, read_jfr},
    Format{".NET trace", is_nettrace, read_nettrace},
    Format{"simpleperf", is_simpleperf, read_simpleperf},
    Format{"ART trace", is_art_trace, read_art_trace},
    Format{"Julia .jlprof", is_jlprof, read_jlprof},
    Format{"pstats", is_pstats, read_pstats},
    Format{"tracemalloc", is_tracemalloc, read_tracemalloc},
    Format{"heaptrack", is_heaptrack, read_heaptrack},
    Format{"jemalloc", is_jemalloc, read_jemalloc},
    Format{"massif", is_massif, read_massif},
    Format{"gperftools CPU", is_gperftools_cpu, read_gperftools_cpu},
    Format{"pprof text", is_legacy_text, read_legacy_text},
    Format{"pprof", is_pprof, read_pprof},
    Format{"OTLP", is_otlp, read_otlp},
    Format{"PerfView", is_perfview_xml, read_perfview_xml},
    Format{"xctrace", is_xctrace, read_xctrace},
    Format{"macOS sample", is_mac_sample, read_mac_sample},
    Format{"Java thread dump", is_thread_dump, read_thread_dump},
    Format{"bpftrace", is_bpftrace, read_bpftrace},
    Format{"DTrace", is_dtrace, read_dtrace},
    Format{"", is_near_miss, refuse_near_miss},
    Format{"JSON", is_json, read_json},
    Format{"Julia tree", is_julia_tree, read_julia_tree},
    Format{"callgrind", is_callgrind, read_callgrind},
    Format{"Austin", is_austin, read_austin},
    Format{"perf script", is_perf_script, read_perf_script},
    Format{"folded stacks", is_folded, read_folded},
};

/// Reads to the end of the input, and warns if the stream was damaged. A reader may stop early, but
/// an archive's checksum is checked only at the end.
void note_damage(Input& in, Warnings& warnings) {
  while (!in.at_end()) in.skip(in.peek(1).size());
  if (!in.damage().empty()) warnings.incomplete(in.damage() + "; samples may be missing");
}

/// Whether the lines are where Python functions start, as `py-spy record --function` writes them
/// with no mark. A module starts on line 1, and hardly ever runs only there. And only namesakes,
/// which are few, then have several lines.
bool has_only_python_starts(const Symbols& symbols) {
  const std::optional<StringId> module = symbols.strings.find("<module>");
  if (!module) return false;
  bool has_module_file = false;
  std::map<FunctionId, std::int32_t> lines;
  std::size_t repeats = 0;
  for (const Frame& frame : symbols.frames) {
    if (frame.line == 0) continue;
    if (symbols.functions[frame.function].name == *module) {
      if (frame.line != 1) return false;
      // The code of `python -c`, in `<string>`, often has only one line.
      has_module_file = has_module_file || !symbols.strings[frame.file].starts_with('<');
    }
    repeats += lines.try_emplace(frame.function, frame.line).first->second != frame.line ? 1 : 0;
  }
  constexpr std::size_t kFewestFunctions = 5;
  return has_module_file && lines.size() >= kFewestFunctions && repeats * 5 < lines.size();
}

/// Explains why no format recognised the input.
Error unknown_format(Input& in) {
  if (!in.damage().empty()) return bad_input(in.damage());
  if (head_of(in).size() > kMaxRecord) return line_too_long(1);
  const std::string_view head = trim(head_of(in));
  if (head.empty()) return bad_input("it is empty; the profiler may not have finished writing it");
  return bad_input("it is not a profile in a known format; it starts with " + quoted_excerpt(head));
}

}  // namespace

std::span<const Format> format_table() { return kFormats; }

Profile read_profile(StreamPtr stream, const std::filesystem::path& path, Warnings& warnings,
                     const Limits& limits, const std::stop_token& stop, FileFinder find_files,
                     BinarySearch binary_search) {
  const std::unique_ptr<Input> in = unwrap(std::move(stream), limits.inflated_size, stop);
  const std::string_view head = head_of(*in);
  const auto* const format =
      std::ranges::find_if(kFormats, [&](const Format& kind) { return kind.recognises(head); });
  if (format == kFormats.end()) throw unknown_format(*in);

  ProfileBuilder out(limits);
  out.metadata().format = format->name;
  ReadContext context{
      *in, out, warnings, path, stop, std::move(find_files), std::move(binary_search)};
  format->read(context);
  note_damage(*in, warnings);
  if (out.samples().size() == 0 && !warnings.list().empty()) {
    throw bad_input("it has no sample that can be used: " + join(texts_of(warnings.list()), "; "));
  }
  if (out.metrics().empty())
    throw bad_input("it is an empty profile, with no samples; the run may have been too short");
  Profile profile = std::move(out).finish();
  if (profile.metadata.line_quality == LineQuality::exact &&
      has_only_python_starts(profile.symbols))
    profile.metadata.line_quality = LineQuality::function_start;
  return profile;
}

}  // namespace emberline
