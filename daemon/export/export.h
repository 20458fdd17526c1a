#pragma once
#include <filesystem>
#include <optional>
#include <vector>

#include "core/source/settings.h"
#include "core/view/analysis.h"
#include "protocol/export_methods.h"

namespace emberline {

struct ExportRequest {
  ExportFormat format = ExportFormat::pprof;
  ExportOptions options;
  /// Empty or `-` is standard output.
  std::filesystem::path output;
  /// The profiles that were read, bases included; `-` is standard input. None is ever overwritten.
  /// The first gives pictures their title.
  std::vector<std::filesystem::path> inputs;
  /// For `weblist`, which embeds only files in these folders and in the source path.
  std::vector<std::filesystem::path> folders;
  PathSettings paths;
};

/// The format that a name such as `cpu.svg` asks for, if any.
std::optional<ExportFormat> export_format_of(const std::filesystem::path& output);

/// Writes the view. A regular file appears whole or not at all; a pipe or device is written to
/// directly. It stops when the analysis is told to.
void export_view(const Analysis& analysis, const ExportRequest& request);

struct Services;
/// Binds `view/export`.
void bind_export_methods(Services& services);

}  // namespace emberline
