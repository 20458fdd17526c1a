#pragma once
#include <optional>
#include <stop_token>

#include "daemon/editor/hover_markup.h"
#include "daemon/state/snapshot.h"
#include "protocol/editor_methods.h"

namespace emberline {

/// LSP's hover: a line's cost in every metric, its callers and its callees. It is absent for a line
/// without a cost.
std::optional<Hover> hover(const ShownProfile& from, const HoverParams& params,
                           const HoverMarkup& markup, const std::stop_token& stop);

}  // namespace emberline
