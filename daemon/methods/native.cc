#include "core/base/error.h"
#include "daemon/methods/methods.h"
#include "daemon/operations/disassemble.h"
#include "protocol/native_methods.h"

namespace emberline {

void bind_native_methods(State& state) {
  state.server.router().request<DisassemblyMethod>([&](const DisassemblyParams& params) {
    if (params.pattern.empty() == !params.key) {
      throw bad_field("pattern", "name the functions to disassemble by a pattern or by a key");
    }
    return Work{
        Lane::background, [params, from = state.workspace.snapshot(params.profile),
                           settings = state.workspace.settings()](const std::stop_token& stop) {
          const Disassembly code = disassemble_with_source(from.analyze(params.view, stop), params,
                                                           from.revision->inputs.request, settings);
          return DisassemblyMethod::Result{
              {code, instruction_cells(code, params.view, settings.annotations)},
              {from.opened().revision}};
        }};
  });
}

}  // namespace emberline
