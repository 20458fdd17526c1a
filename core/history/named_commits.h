#pragma once
#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "core/history/evidence.h"
#include "core/history/run_facts.h"

// The commits that a profile or its program claims to come from. Each result is a hash of 7 to 64
// hexadecimal digits and nothing else, so a profile cannot put other text to Git.
namespace emberline {

/// From comments such as `vcs.revision=1a2b3c4` or `built from commit 1a2b3c4`, and from labels
/// with keys such as `git_commit` or `service_git_ref`.
std::vector<std::string> commits_named_by_run(const Profile& profile, Run run,
                                              const RunFacts& facts);

/// The `vcs.revision` that Go writes into a program. It is empty if there is none, or if the
/// program was built with uncommitted changes.
std::string commit_of_go_program(const std::filesystem::path& program, const std::stop_token& stop);

}  // namespace emberline
