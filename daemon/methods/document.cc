#include "daemon/methods/methods.h"
#include "protocol/editor_methods.h"

namespace emberline {

void bind_document_methods(State& state) {
  Router& router = state.server.router();
  Workspace& workspace = state.workspace;
  router.notification<DidOpen>(
      [&](const DocumentParams& params) { workspace.open_document(params.text_document); });
  router.notification<DidChange>(
      [&](const DocumentChange& change) { workspace.change_document(change); });
  router.notification<DidClose>(
      [&](const DocumentParams& params) { workspace.close_document(params.text_document); });
}

}  // namespace emberline
