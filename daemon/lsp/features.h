#pragma once
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/source/workspace.h"
#include "protocol/editor_methods.h"

// Costs as LSP's own features show them.
namespace emberline {

inline constexpr std::string_view kShowCallers = "emberline.showCallers";

std::vector<InlayHint> inlay_hints(const Annotated& from, const InlayHintParams& params,
                                   const std::stop_token& stop);
std::vector<CodeLens> code_lenses(const Annotated& from, const DocumentParams& params,
                                  const std::stop_token& stop);
std::optional<Hover> hover(const Annotated& from, const HoverParams& params,
                           const std::stop_token& stop);
/// A function's top callers as plain text, for an editor that has no panel for them.
std::string callers_text(const Annotated& from, FrameKey key, const std::stop_token& stop);

}  // namespace emberline
