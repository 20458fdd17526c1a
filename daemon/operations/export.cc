#include "daemon/operations/export.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/locate/file_search.h"
#include "core/platform/files.h"
#include "daemon/operations/output.h"
#include "daemon/operations/shown_files.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

void write_listing(const Analysis& analysis, const ExportRequest& request, const std::string& title,
                   const Sink& sink) {
  const ShownFiles shown(request.folders, request.paths);
  std::set<fs::path> spared;
  const auto is_allowed = [&](const fs::path& path) {
    if (spared.insert(path).second) refuse_to_overwrite(request.output, {real_path(path)});
    return shown.allows(path);
  };
  write_weblist(analysis, title, request.options.pattern, *request.code, is_allowed, sink);
}

void write_format(const Analysis& analysis, const ExportRequest& request, const Sink& sink) {
  const bool has_name = !request.inputs.empty() && request.inputs[0] != "-";
  const std::string title =
      has_name ? repair_utf8(request.inputs[0].filename().string()) : "Profile";
  const GraphOptions graph = request.options.trimming(request.format == ExportFormat::dot);
  switch (request.format) {
    case ExportFormat::pprof:
      return write_pprof(analysis, sink);
    case ExportFormat::topproto:
      return write_topproto(analysis, graph, sink);
    case ExportFormat::folded:
      return write_folded(analysis, sink);
    case ExportFormat::speedscope:
      return write_speedscope(analysis, title, sink);
    case ExportFormat::callgrind:
      return write_callgrind(analysis, sink);
    case ExportFormat::dot:
      return write_dot(analysis, {graph, request.options.compact_labels, title}, sink);
    case ExportFormat::svg:
      return write_svg(analysis, title, request.options.width, sink);
    case ExportFormat::weblist:
      return write_listing(analysis, request, title, sink);
  }
}

}  // namespace

std::optional<ExportFormat> export_format_of(const fs::path& output) {
  using enum ExportFormat;
  constexpr std::array<std::pair<std::string_view, ExportFormat>, 13> kEndings{{
      {".pb.gz", pprof},
      {".pb", pprof},
      {".pprof", pprof},
      {".prof", pprof},
      {".pgo", pprof},
      {".folded", folded},
      {".collapsed", folded},
      {".json", speedscope},
      {".callgrind", callgrind},
      {".dot", dot},
      {".gv", dot},
      {".svg", svg},
      {".html", weblist},
  }};
  const std::string name = to_lower(output.filename().string());
  for (const auto& [ending, format] : kEndings) {
    if (name.ends_with(ending)) return format;
  }
  return name.starts_with("callgrind.out") ? std::optional(callgrind) : std::nullopt;
}

void export_view(const Analysis& analysis, const ExportRequest& request) {
  const bool is_binary =
      request.format == ExportFormat::pprof || request.format == ExportFormat::topproto;
  if (is_binary && is_standard_output(request.output) &&
      platform::File::standard_output().is_terminal()) {
    throw bad_field("output", "this format is binary; name a file, or redirect standard output");
  }
  write_output(request.output, request.inputs,
               [&](const Sink& sink) { write_format(analysis, request, sink); });
}

}  // namespace emberline
