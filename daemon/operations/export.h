#pragma once
#include <filesystem>
#include <optional>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/locate/source_files.h"
#include "core/writers/writers.h"
#include "protocol/export_methods.h"

namespace emberline {

struct ExportRequest {
  ExportFormat format = ExportFormat::pprof;
  ExportOptions options;
  /// Empty or `-` is standard output.
  std::filesystem::path output;
  /// The files that must not be overwritten; `-` is standard input. The first one's name is the
  /// title of a picture.
  std::vector<std::filesystem::path> inputs;
  /// For `weblist`, which embeds only files in these folders and in the source path.
  std::vector<std::filesystem::path> folders;
  PathSettings paths;
  /// The profile's source code. Only `weblist` needs it.
  CurrentCode* code = nullptr;
};

/// The format that a name such as `cpu.svg` asks for, if any.
std::optional<ExportFormat> export_format_of(const std::filesystem::path& output);

/// Writes the view as `write_output` does. It is cancelled by the analysis's stop token.
void export_view(const Analysis& analysis, const ExportRequest& request);

}  // namespace emberline
