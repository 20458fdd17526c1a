#include "daemon/export/export.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/source/file_search.h"
#include "daemon/pending_file.h"
#include "daemon/source_text.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Looks up a path, or with `-` the descriptor, and tells if that is a regular file.
bool stat_file(const fs::path& path, int descriptor, struct stat& found) {
  const int result = path == "-" ? fstat(descriptor, &found) : stat(path.c_str(), &found);
  return result == 0 && S_ISREG(found.st_mode);
}

/// Compares the files themselves, so that links and other spellings are found too.
void refuse_to_overwrite(const fs::path& output, const std::vector<fs::path>& inputs) {
  struct stat target{};
  if (!stat_file(output, STDOUT_FILENO, target)) return;
  for (const fs::path& input : inputs) {
    struct stat source{};
    if (stat_file(input, STDIN_FILENO, source) && source.st_dev == target.st_dev &&
        source.st_ino == target.st_ino) {
      throw bad_field("output", fmt::format("it would overwrite the input {}; choose another file",
                                            printable(input.string())));
    }
  }
}

/// The page may be passed on, so a profile must not get it to carry just any file that it names.
void write_listing(const Analysis& analysis, const ExportRequest& request, const std::string& title,
                   const Sink& sink) {
  std::vector<fs::path> allowed = request.folders;
  for (const fs::path folder : request.paths.source_path) {
    if (folder.is_absolute()) allowed.push_back(folder);
    for (const fs::path& base : request.folders) allowed.push_back(base / folder);
  }
  std::optional<SourceFiles> searched;
  const SourceFiles& files =
      request.files != nullptr
          ? *request.files
          : searched.emplace(find_sources(analysis.profile().symbols, request.folders,
                                          request.paths, analysis.stop()));
  const auto read_allowed = [&, read = source_reader(files)](StringId recorded) {
    const fs::path& file = files.local_file(recorded);
    refuse_to_overwrite(request.output, {file});
    const auto holds_file = [&](const fs::path& folder) {
      std::error_code error;
      const fs::path root = fs::canonical(folder, error);
      return !error && is_within(file, root);
    };
    return std::ranges::any_of(allowed, holds_file) ? read(recorded) : std::nullopt;
  };
  write_weblist(analysis, title, request.options.pattern, read_allowed, sink);
}

void write_format(const Analysis& analysis, const ExportRequest& request, const Sink& sink) {
  const bool has_name = !request.inputs.empty() && request.inputs[0] != "-";
  const std::string title =
      has_name ? repair_utf8(request.inputs[0].filename().string()) : "Profile";
  GraphOptions graph = request.options;
  if (graph.node_count == ExportOptions::kByFormat) {
    graph.node_count = request.format == ExportFormat::dot ? GraphOptions{}.node_count : 0;
  }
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

void write_output(const fs::path& output, const std::vector<fs::path>& inputs,
                  const std::function<void(const Sink&)>& write) {
  const bool is_stdout = output.empty() || output == "-";
  refuse_to_overwrite(is_stdout ? "-" : output, inputs);
  if (is_stdout) {
    return write(
        [](std::string_view bytes) { write_all(STDOUT_FILENO, bytes, "standard output"); });
  }

  std::error_code error;
  const fs::file_status status = fs::status(output, error);
  if (fs::is_directory(status) || !output.has_filename()) {
    throw bad_field("output", printable(output.string()) + " is a folder; name a file");
  }
  if (fs::is_other(status)) {
    // Renaming would replace the device itself.
    const std::unique_ptr<FILE, decltype(&std::fclose)> stream(std::fopen(output.c_str(), "we"),
                                                               &std::fclose);
    if (!stream) throw cannot_write(output);
    return write([&](std::string_view bytes) { write_all(fileno(stream.get()), bytes, output); });
  }
  // A link stays a link, and the file that it names is replaced.
  const fs::path target = fs::is_symlink(output, error) ? fs::canonical(output, error) : output;
  PendingFile file(target.empty() ? output : target);
  write([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

void export_view(const Analysis& analysis, const ExportRequest& request) {
  const bool is_binary =
      request.format == ExportFormat::pprof || request.format == ExportFormat::topproto;
  if (is_binary && (request.output.empty() || request.output == "-") &&
      isatty(STDOUT_FILENO) != 0) {
    throw bad_field("output", "this format is binary; name a file, or redirect standard output");
  }
  write_output(request.output, request.inputs,
               [&](const Sink& sink) { write_format(analysis, request, sink); });
}

}  // namespace emberline
