#pragma once
#include <filesystem>
#include <stop_token>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/reports/code/cells.h"
#include "core/reports/code/disassembly.h"

// The text that is shown beside a disassembly's instructions.
namespace emberline {

/// Fills in the local file and the source line of each run of instructions whose file can be found
/// from the workspace `folders`. Adds a warning for each source file that is newer than its binary.
void add_source_lines(Disassembly& code, const std::vector<std::filesystem::path>& folders,
                      const PathSettings& paths, const std::stop_token& stop);

/// The cost column for a disassembly. A cell's `line` numbers all the instructions, from 1. Heat is
/// measured against the heaviest routine, so that a cold function still shows where its cost is.
std::vector<Cell> instruction_cells(const Disassembly& code, const View& view,
                                    const AnnotationSettings& settings);

}  // namespace emberline
