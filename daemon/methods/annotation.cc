#include <tuple>

#include "daemon/editor/annotations.h"
#include "daemon/editor/inline_costs.h"
#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"

namespace emberline {
namespace {

/// Returns the hints that lie within the requested range, whose ends count as within it.
std::vector<InlayHint> hints_in_range(const ShownProfile& from, const InlayHintParams& params,
                                      const std::stop_token& stop) {
  const auto order = [](const Position& at) { return std::tuple(at.line, at.character); };
  std::vector<InlayHint> hints = inlay_hints(from, params, stop);
  std::erase_if(hints, [&](const InlayHint& hint) {
    return order(hint.position) < order(params.range.start) ||
           order(hint.position) > order(params.range.end);
  });
  return hints;
}

}  // namespace

void bind_annotation_methods(State& state) {
  state.server.router().request<SetAnnotationsMethod>([&](const AnnotationContext& context) {
    state.workspace.set_context(context);
    return Nothing{};
  });
  bind_shown_query<FileAnnotationsMethod>(state, file_annotations);
  bind_shown_query<HotLinesMethod>(state, hot_lines);
  bind_shown_query<CallPathMethod>(state, call_path);
  bind_shown_query<CodeLensMethod>(state, code_lenses);
  bind_shown_query<InlayHintMethod>(state, hints_in_range);
}

}  // namespace emberline
