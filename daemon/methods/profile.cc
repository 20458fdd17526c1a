#include "daemon/methods/profile.h"

#include <chrono>

#include <fmt/format.h>

#include "daemon/methods/methods.h"
#include "daemon/rpc/log.h"
#include "daemon/rpc/progress.h"

namespace emberline {
namespace {

/// Keeps the latest partial profile of one load open, until the last owner of this object lets go.
class PartialProfiles {
 public:
  PartialProfiles(State& state, ProgressToken token) : state_(state), token_(std::move(token)) {}
  PartialProfiles(const PartialProfiles&) = delete;
  PartialProfiles& operator=(const PartialProfiles&) = delete;
  ~PartialProfiles() {  // NOLINT(bugprone-exception-escape)
    state_.server.post([&state = state_, shown = shown_] { close(state, *shown); });
  }

  void show(LoadedInputs part, double share) {
    Info description = info(*part.profile);
    state_.server.post([&state = state_, token = token_, shown = shown_, part = std::move(part),
                        description = std::move(description), share] {
      const ProfilePtr profile = state.profiles.put(part, description);
      state.server.notify<ProfilePartial>({token, profile->opened, share});
      close(state, std::exchange(*shown, profile->opened.profile));
    });
  }

 private:
  static void close(State& state, ProfileId id) {
    if (state.profiles.all().contains(id)) state.profiles.close(id);
  }

  State& state_;
  ProgressToken token_;
  /// Only the event loop uses the id.
  std::shared_ptr<ProfileId> shown_ = std::make_shared<ProfileId>();
};

}  // namespace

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
    const auto partials = params.partial_result_token ? std::make_shared<PartialProfiles>(
                                                            state, *params.partial_result_token)
                                                      : nullptr;
    LoadedInputs inputs = open_inputs(
        params, limits, folders, paths, std::bind_front(&WorkDoneProgress::report, &progress), stop,
        partials ? ShowPartial(std::bind_front(&PartialProfiles::show, partials)) : nullptr);
    Info description = info(*inputs.profile);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;
    log::info(fmt::format("read {} samples from {} in {:.2f} s", description.sample_count,
                          inputs.request.sources.front().string(), took.count()));
    // The partial profile stays open until the reply has been sent.
    return [&state, partials, inputs = std::move(inputs), description = std::move(description)] {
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
