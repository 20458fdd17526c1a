#pragma once
#include <filesystem>
#include <optional>
#include <vector>

#include "core/source/settings.h"
#include "core/source/source_files.h"
#include "core/writers/writers.h"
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
  /// The outcome of a search of those folders, if there has been one.
  const SourceFiles* files = nullptr;
};

/// The format that a name such as `cpu.svg` asks for, if any.
std::optional<ExportFormat> export_format_of(const std::filesystem::path& output);

/// Gives `write` a sink for `output`, unless that is one of the `inputs`. A regular file appears
/// whole or not at all; standard output (empty or `-`), a pipe or a device is written to directly.
void write_output(const std::filesystem::path& output,
                  const std::vector<std::filesystem::path>& inputs,
                  const std::function<void(const Sink&)>& write);

/// It stops when the analysis is told to.
void export_view(const Analysis& analysis, const ExportRequest& request);

}  // namespace emberline
