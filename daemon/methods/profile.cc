#include "daemon/methods/profile.h"

#include <chrono>

#include <fmt/format.h>

#include "daemon/methods/methods.h"
#include "daemon/rpc/log.h"
#include "daemon/rpc/progress.h"

namespace emberline {

OpenSteps open_profile(State& state, OpenParams params) {
  for (auto* side : {&params.sources, &params.base}) {
    for (std::string& input : *side) {
      // Standard input carries the protocol, so `-` can only be the name of a file.
      if (input == "-") input = "./-";
    }
  }
  return [&state, params = std::move(params), limits = state.limits,
          folders = state.workspace.folders(), paths = PathSettings(state.workspace.settings())](
             const std::stop_token& stop) -> std::function<Opened()> {
    const auto started = std::chrono::steady_clock::now();
    WorkDoneProgress progress(state.server, params.work_done_token, "Opening profile");
    LoadedInputs inputs = open_inputs(params, limits, folders, paths,
                                      std::bind_front(&WorkDoneProgress::report, &progress), stop);
    Info description = info(*inputs.profile);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;
    log::info(fmt::format("read {} samples from {} in {:.2f} s", description.sample_count,
                          inputs.request.sources.front().string(), took.count()));
    return [&state, inputs = std::move(inputs), description = std::move(description)] {
      return state.profiles.put(inputs, description)->opened;
    };
  };
}

void bind_profile_methods(State& state) {
  Router& router = state.server.router();
  router.request<OpenMethod>([&](const OpenParams& params) {
    return Work{Lane::background, open_profile(state, params)};
  });
  router.request<InfoMethod>(
      [&](const ProfileParams& params) { return state.profiles.get(params.profile)->opened; });
  router.request<CloseMethod>([&](const ProfileParams& params) {
    state.profiles.close(params.profile);
    return Nothing{};
  });
}

}  // namespace emberline
