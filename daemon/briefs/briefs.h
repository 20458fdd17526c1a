#pragma once
#include <string>

#include "core/reports/code/gate.h"
#include "core/reports/code/leaks.h"
#include "core/reports/code/overview.h"
#include "daemon/briefs/brief_writer.h"

// Reports in words, with the conclusion first. The command line, the agents' tools and "Copy as
// Markdown" share them.
namespace emberline {

Brief overview_brief(const BriefContext& context, const Overview& overview);
Brief findings_brief(const BriefContext& context, const Findings& findings, std::size_t limit);
Brief gate_brief(const BriefContext& context, const Checked& checked, std::size_t limit);
Brief leaks_brief(const BriefContext& context, const Leaks& leaks);

/// A function as a reader of another brief would name it; see `find_functions`.
struct FunctionName {
  std::string name;
  /// The end of its path. It is needed only to choose among functions of one name.
  std::string file;
};

/// These throw if no function fits the name, or if several with different names do.
Brief source_brief(const BriefContext& context, CurrentCode& code, const FunctionName& function);
Brief calls_brief(const BriefContext& context, CurrentCode& code, const FunctionName& function,
                  std::size_t limit);

/// The commands that make GitHub Actions mark the lines of a failed check, one on each line.
/// `files` must have the repository's root as its workspace.
std::string github_annotations(const Analysis& analysis, const Checked& checked,
                               const ShownFiles& files);

}  // namespace emberline
