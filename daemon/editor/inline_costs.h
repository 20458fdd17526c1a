#pragma once
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/state/snapshot.h"
#include "protocol/editor_methods.h"

// Costs among the lines of a file, as any LSP editor can show them.
namespace emberline {

/// The command that a click on a lens runs.
inline constexpr std::string_view kShowCallers = "emberline.showCallers";

/// The figures of the cost column, each at the end of its line.
std::vector<InlayHint> inlay_hints(const ShownProfile& from, const InlayHintParams& params,
                                   const std::stop_token& stop);
/// The total and self cost of each function, above its declaration.
std::vector<CodeLens> code_lenses(const ShownProfile& from, const DocumentParams& params,
                                  const std::stop_token& stop);
/// The answer to `kShowCallers` for an editor that has no panel for callers, as plain text.
std::string callers_text(const ShownProfile& from, FrameKey key, const std::stop_token& stop);

}  // namespace emberline
