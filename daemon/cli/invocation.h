#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/reports/code/gate.h"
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
  leaks,
  summary,
  check,
  mcp
};
EMBERLINE_ENUM(Command, help, version, serve, info, top, tree, peek, list, disasm, graph, tags,
               traces, raw, export_, record, leaks, summary, check, mcp)

enum class Color { auto_, always, never };
EMBERLINE_ENUM(Color, auto_, always, never)

/// How `summary` and `check` write their reports.
enum class BriefFormat { text, markdown, github };
EMBERLINE_ENUM(BriefFormat, text, markdown, github)

/// What the command line asks for.
struct Invocation {
  Command command = Command::help;
  OpenParams open;
  View view;
  /// Its options for trimming and its pattern serve the reports too.
  ExportOptions options;
  std::optional<ExportFormat> format;
  std::optional<BriefFormat> brief_format;
  std::vector<Budget> budgets;
  /// The folders whose source the agents' tools may show.
  std::vector<std::string> workspace;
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

  /// `--node-count`, for the reports that list ten rows by default.
  std::uint32_t row_limit() const {
    if (options.node_count == ExportOptions::kByFormat) return 10;
    return options.node_count == 0 ? UINT32_MAX : options.node_count;
  }
};

/// Takes pprof's spelling of options and the usual one. Bad usage is `ErrorKind::bad_argument`.
Invocation parse_invocation(const std::vector<std::string>& arguments);

}  // namespace emberline
