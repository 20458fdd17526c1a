#include "tests/fuzz/targets.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/history/fit.h"
#include "core/history/route.h"
#include "core/io/unwrap.h"
#include "core/native/object_file.h"
#include "core/native/portable_pdb.h"
#include "core/readers/android/android.h"
#include "core/readers/apple/apple.h"
#include "core/readers/dotnet/csharp_names.h"
#include "core/readers/dotnet/nettrace.h"
#include "core/readers/dumps/dumps.h"
#include "core/readers/folded/folded.h"
#include "core/readers/formats.h"
#include "core/readers/graph/graph_formats.h"
#include "core/readers/jfr/jfr.h"
#include "core/readers/json/document.h"
#include "core/readers/julia/julia.h"
#include "core/readers/legacy/legacy.h"
#include "core/readers/memory/memory.h"
#include "core/readers/otlp/otlp.h"
#include "core/readers/perf/perf.h"
#include "core/readers/perfview.h"
#include "core/readers/pprof/pprof.h"
#include "core/symbols/demangle.h"
#include "core/symbols/names.h"
#include "tests/fuzz/requests.h"
#include "tests/fuzz/uses.h"
#include "tests/support/profiles.h"

namespace emberline::fuzz {
namespace {

using std::string_view;

const test::TempFolder& scratch() {
  static const test::TempFolder folder;
  return folder;
}

/// False if it is refused.
bool reads(string_view bytes, const std::filesystem::path& path = {}) {
  bool read = false;
  tolerate([&] {
    Warnings warnings;
    read_profile(open_bytes(std::string(bytes)), path, warnings, kSmallLimits);
    read = true;
  });
  return read;
}

template <bool (*kRecognises)(string_view)>
bool reader(string_view input, Effort effort) {
  if (!kRecognises(input)) return false;
  if (reads(input)) use_profile(input, effort);
  return true;
}

bool is_json_with(string_view text, std::initializer_list<string_view> keys) {
  return std::ranges::any_of(keys, [&](string_view key) { return text.find(key) != npos; }) &&
         is_json(text);
}
bool is_dhat(string_view text) { return is_json_with(text, {"\"dhatFileVersion\""}); }
bool is_any_bpftrace(string_view text) { return is_bpftrace(text) || is_json_with(text, {"{\"@"}); }
bool is_otlp_json(string_view text) { return is_json_with(text, {"\"resourceProfiles\""}); }
bool is_stackprof(string_view text) { return is_json_with(text, {"\"total_samples\""}); }
bool is_firefox(string_view text) { return is_json_with(text, {"\"threads\"", "\"libs\""}); }
bool is_perfview_json(string_view text) { return is_json_with(text, {"\"StackSource\""}); }
bool is_speedscope(string_view text) { return is_json_with(text, {"\"profiles\""}); }
bool is_trace(string_view text) { return is_json_with(text, {"\"ph\"", "\"sf\""}); }
bool is_v8(string_view text) { return is_json_with(text, {"\"nodes\"", "\"head\""}); }
bool is_any_folded(string_view text) { return is_austin(text) || is_folded(text); }
bool is_wrapped(string_view bytes) {
  return bytes.starts_with("\x1f\x8b") || bytes.starts_with("\x28\xb5") || is_zip(bytes) ||
         has_byte_order_mark(bytes);
}

/// The input is the map of a script, or a script with its map inside.
bool source_map(string_view input, Effort /*effort*/) {
  const bool is_script = input.find("sourceMappingURL=") != npos;
  if (!is_script && input.find("\"mappings\"") == npos) return false;
  scratch().write("app.js", is_script ? input : "\n\n\n\n\n");
  scratch().write("app.js.map", is_script ? "" : input);
  expect(reads(R"({"nodes":[
      {"id":1,"children":[2,3],"callFrame":{"url":"app.js","lineNumber":0,"columnNumber":0}},
      {"id":2,"callFrame":{"functionName":"f","url":"app.js","lineNumber":0,"columnNumber":10},
       "positionTicks":[{"line":1,"ticks":1},{"line":2,"ticks":1},{"line":4,"ticks":1}]},
      {"id":3,"callFrame":{"functionName":"long","url":"app.js","lineNumber":2,"columnNumber":2}}],
      "startTime":0,"endTime":5,"samples":[2,2,2,3],"timeDeltas":[1,1,1,1]})",
               scratch().path() / "app.cpuprofile"));
  return true;
}

/// The symbols that samply saves beside a profile.
bool symbol_file(string_view input, Effort /*effort*/) {
  if (input.find("\"string_table\"") == npos) return false;
  scratch().write("profile.syms.json", input);
  reads(R"({"libs":[{"debugName":"app"}],"threads":[{"stringArray":["0x10"],
      "funcTable":{"name":[0]},"frameTable":{"func":[0],"lib":[0],"address":[16]},
      "stackTable":{"frame":[0],"prefix":[null]},"samples":{"stack":[0]}}]})",
        scratch().path() / "profile.json");
  return true;
}

bool protocol(string_view input, Effort /*effort*/) {
  if (input.find("jsonrpc") == npos && input.find("ontent-") == npos) return false;
  take_requests(input);
  return true;
}

bool elf(string_view input, Effort /*effort*/) {
  const std::vector<native::ObjectFile> files =
      native::read_objects(scratch().write("binary", input));
  for (const native::ObjectFile& file : files) {
    const native::SymbolTable table(file);
    const Mapping mapping{.start = 0x400000, .limit = 0x402000, .offset = 0x1000};
    native::has_same_layout(file, mapping);
    for (const Mapping& where : {mapping, Mapping{}}) {
      table.find(
          native::virtual_address(file, where, 0x400100, native::AddressBase::image).value_or(0));
    }
  }
  return input.starts_with("\177ELF") || !files.empty();
}

bool portable_pdb(string_view input, Effort /*effort*/) {
  const std::filesystem::path file = scratch().write("app.pdb", input);
  tolerate([&] {
    const std::optional<native::PortablePdb> pdb = native::PortablePdb::read(file);
    for (std::uint32_t token = 0; pdb && token < 8; ++token) {
      for (const native::PortablePdb::Point& point : pdb->points(token))
        pdb->document(point.document);
    }
  });
  return input.starts_with("BSJB") || input.starts_with("MZ");
}

/// The input is one function's name, mangled or not.
bool names(string_view input, Effort /*effort*/) {
  if (input.find_first_of(string_view("\n\0", 2)) != npos) return false;
  for (const auto mode : {DemangleMode::simple, DemangleMode::templates, DemangleMode::full}) {
    Symbols symbols;
    const StringId mangled = symbols.strings.intern(input);
    const FunctionId id = symbols.functions.add({.name = mangled, .system_name = mangled});
    demangle_functions(symbols, mode);
    const string_view name = symbols.strings[symbols.functions[id].name];
    expect(name.size() <= std::max(kMaxDemangledName, symbols.strings[mangled].size()));
    for (const std::string& form : short_names(name)) expect(form.size() < name.size());
    package_of(name, "", "");
    package_of("", name, "");
    expect(name.find(SpelledName(name).word) != npos);
  }
  dotnet::csharp_name(input.substr(0, input.size() / 2), input.substr(input.size() / 2));
  return true;
}

/// The input is two versions of a source file, with a form feed between them.
bool source_text(string_view input, Effort /*effort*/) {
  const std::size_t middle = input.find('\f');
  if (middle == npos) return false;
  const string_view before = input.substr(0, middle);
  const string_view after = input.substr(middle + 1);
  FileEvidence evidence;
  evidence.functions[FunctionId{1}] = {SpelledName("f"), true, 2, {{3, {"g"}}, {INT32_MAX, {}}}};
  evidence.functions[FunctionId{2}] = {SpelledName("g"), true, 0, {{5, {"f"}}, {6, {}}}};
  for (const char* path : {"a.go", "a.py"}) {
    const Outline outline(after, path);
    judge_text(evidence, outline, path);
    const Route route(before, after, path);
    for (std::int32_t line = 1; route.covers(line); ++line) {
      expect(route.to(line).line <= outline.size() && route.place_of_removed(line) >= 1);
    }
    for (const DeclaredFunction& function : route.departed()) {
      Route::of_function(before, function, after, outline);
    }
  }
  return true;
}

constexpr std::array kTargets{
    Target{"art", reader<is_art_trace>},
    Target{"bpftrace", reader<is_any_bpftrace>},
    Target{"callgrind", reader<is_callgrind>},
    Target{"dhat", reader<is_dhat>},
    Target{"dtrace", reader<is_dtrace>},
    Target{"firefox", reader<is_firefox>},
    Target{"folded", reader<is_any_folded>},
    Target{"gperftools", reader<is_gperftools_cpu>},
    Target{"heaptrack", reader<is_heaptrack>},
    Target{"jemalloc", reader<is_jemalloc>},
    Target{"jfr", reader<is_jfr>},
    Target{"jlprof", reader<is_jlprof>},
    Target{"julia-tree", reader<is_julia_tree>},
    Target{"mac-sample", reader<is_mac_sample>},
    Target{"massif", reader<is_massif>},
    Target{"nettrace", reader<is_nettrace>},
    Target{"otlp", reader<is_otlp>},
    Target{"otlp-json", reader<is_otlp_json>},
    Target{"perf", reader<is_perf_script>},
    Target{"perfview-json", reader<is_perfview_json>},
    Target{"perfview-xml", reader<is_perfview_xml>},
    Target{"pprof", reader<is_pprof>},
    Target{"pprof-text", reader<is_legacy_text>},
    Target{"pstats", reader<is_pstats>},
    Target{"simpleperf", reader<is_simpleperf>},
    Target{"speedscope", reader<is_speedscope>},
    Target{"stackprof", reader<is_stackprof>},
    Target{"thread-dump", reader<is_thread_dump>},
    Target{"trace", reader<is_trace>},
    Target{"tracemalloc", reader<is_tracemalloc>},
    Target{"v8", reader<is_v8>},
    Target{"xctrace", reader<is_xctrace>},
    Target{"wrappers", reader<is_wrapped>},
    Target{"source-map", source_map},
    Target{"source-text", source_text},
    Target{"symbol-file", symbol_file},
    Target{"protocol", protocol},
    Target{"elf", elf},
    Target{"portable-pdb", portable_pdb},
    Target{"names", names},
};

}  // namespace

std::span<const Target> targets() { return kTargets; }

const Target* find_target(string_view name) {
  const auto* const found = std::ranges::find(kTargets, name, &Target::name);
  return found == kTargets.end() ? nullptr : found;
}

}  // namespace emberline::fuzz
