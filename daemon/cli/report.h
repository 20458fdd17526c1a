#pragma once
#include <string>
#include <vector>

#include "core/reports/code/disassembly.h"
#include "core/reports/code/listing.h"
#include "core/view/analysis.h"
#include "core/writers/output.h"
#include "daemon/cli/invocation.h"

namespace emberline {

/// Everything that the command line needs to write one report.
struct ReportJob {
  const Invocation& invocation;
  const Profile& profile;
  /// Null for `info`, which needs no view.
  const Analysis* analysis = nullptr;
  /// Null unless the report needs the source.
  CurrentCode* code = nullptr;
  /// The warnings of the load and of the view, which JSON output includes.
  std::vector<std::string> warnings;
  bool color = false;
  /// Set for `disasm`. The caller makes it beforehand, since it adds warnings of its own.
  std::optional<Disassembly> disassembly;
};

/// Makes the report that the invocation asks for, and writes it as text or as JSON. The caller
/// flushes `out`.
void write_report(const ReportJob& job, Output& out);

}  // namespace emberline
