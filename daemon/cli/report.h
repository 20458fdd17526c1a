#pragma once
#include <string>
#include <vector>

#include "core/reports/code/disassembly.h"
#include "core/reports/code/listing.h"
#include "core/view/analysis.h"
#include "core/writers/output.h"
#include "daemon/cli/invocation.h"

namespace emberline {

struct ReportJob {
  const Invocation& invocation;
  const Profile& profile;
  /// Null for `info`, which needs no view.
  const Analysis* analysis = nullptr;
  ReadSource read_source;
  /// The load's and the view's.
  std::vector<std::string> warnings;
  bool color = false;
  /// Made beforehand, since it has warnings of its own.
  std::optional<Disassembly> disassembly;
};

/// Makes the invocation's report, and writes it as text or as JSON.
void write_report(const ReportJob& job, Output& out);

}  // namespace emberline
