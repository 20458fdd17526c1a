#pragma once
#include <filesystem>
#include <stop_token>
#include <string_view>

#include "core/readers/reader.h"
#include "core/tools/options.h"

// The profilers of macOS and iOS.
namespace emberline {

/// The XML that `xctrace export` writes for a table of samples.
bool is_xctrace(std::string_view head);
void read_xctrace(ReadContext& context);

/// Whether `path` is a `.trace` folder, as Instruments saves a recording.
bool is_instruments_bundle(const std::filesystem::path& path);
/// Runs `xctrace export` on such a folder, and returns its output. Where there is no xctrace, it
/// throws an error that says how to export the samples on a Mac.
StreamPtr export_instruments_bundle(const std::filesystem::path& path, const ToolOptions& options,
                                    const std::stop_token& stop);

/// The report of `sample`, and of Activity Monitor's Sample Process.
bool is_mac_sample(std::string_view head);
void read_mac_sample(ReadContext& context);

}  // namespace emberline
