#include "daemon/editor/annotations.h"
#include "daemon/editor/hover.h"
#include "daemon/editor/inline_costs.h"
#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"

namespace emberline {

void bind_annotation_methods(State& state) {
  state.server.router().request<SetAnnotationsMethod>([&](const AnnotationContext& context) {
    state.workspace.set_context(context);
    return Nothing{};
  });
  bind_shown_query<FileAnnotationsMethod>(state, file_annotations);
  bind_shown_query<HotLinesMethod>(state, hot_lines);
  bind_shown_query<CallPathMethod>(state, call_path);
  bind_shown_query<HoverMethod>(state, hover);
  bind_shown_query<CodeLensMethod>(state, code_lenses);
  bind_shown_query<InlayHintMethod>(state, inlay_hints);
}

}  // namespace emberline
