#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/locate/path_settings.h"
#include "protocol/export_methods.h"
#include "protocol/profile_methods.h"
#include "protocol/record_methods.h"

namespace emberline {

enum class Command {
  help,
  version,
  serve,
  info,
  top,
  tree,
  peek,
  list,
  disasm,
  graph,
  tags,
  traces,
  raw,
  export_,
  record,
  leaks
};
EMBERLINE_ENUM(Command, help, version, serve, info, top, tree, peek, list, disasm, graph, tags,
               traces, raw, export_, record, leaks)

enum class Color { auto_, always, never };
EMBERLINE_ENUM(Color, auto_, always, never)

/// What the command line asks for.
struct Invocation {
  Command command = Command::help;
  OpenParams open;
  View view;
  /// Its options for trimming and its pattern serve the reports too.
  ExportOptions options;
  std::optional<ExportFormat> format;
  RecordOptions record;
  std::vector<std::string> profiled_command;
  PathSettings paths;
  std::string output;
  bool json = false;
  bool intel_syntax = false;
  Color color = Color::auto_;
  Limits limits;
  std::uint64_t cache_size = std::uint64_t{64} << 20;
  std::string log_level = "info";
};

/// Takes pprof's spelling of options and the usual one. Bad usage is `ErrorKind::bad_argument`.
Invocation parse_invocation(const std::vector<std::string>& arguments);

}  // namespace emberline
