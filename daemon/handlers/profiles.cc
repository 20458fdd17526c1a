#include "daemon/handlers/profiles.h"

#include <chrono>

#include <fmt/format.h>

#include "daemon/inputs.h"
#include "daemon/log.h"

namespace emberline {
namespace {

/// LSP's work-done progress, from its begin to its end; silent without a token.
class WorkDoneProgress {
 public:
  WorkDoneProgress(Server& server, std::optional<ProgressToken> token)
      : server_(server), token_(std::move(token)) {
    send({ProgressKind::begin, "Opening profile", {}, 0});
  }
  WorkDoneProgress(const WorkDoneProgress&) = delete;
  WorkDoneProgress& operator=(const WorkDoneProgress&) = delete;
  ~WorkDoneProgress() { send({ProgressKind::end}); }  // NOLINT(bugprone-exception-escape)

  void report(const std::string& message, double share) {
    const auto percent = static_cast<std::uint32_t>(share * 100);
    if (std::pair(message, percent) == last_) return;
    last_ = {message, percent};
    send({ProgressKind::report, {}, message, percent});
  }

 private:
  void send(WorkDone value) {
    if (token_) server_.notify<Progress>({*token_, std::move(value)});
  }

  Server& server_;
  std::optional<ProgressToken> token_;
  std::pair<std::string, std::uint32_t> last_;
};

}  // namespace

OpenWork open_profile(Services& services, OpenParams params) {
  for (auto* side : {&params.sources, &params.base}) {
    for (std::string& input : *side) {
      // Standard input carries the protocol.
      if (input == "-") input = "./-";
    }
  }
  return [&services, params = std::move(params), limits = services.limits,
          folders = services.folders()](const std::stop_token& stop) -> std::function<Opened()> {
    const auto started = std::chrono::steady_clock::now();
    WorkDoneProgress progress(services.server, params.work_done_token);
    OpenedInputs inputs = open_inputs(params, limits, folders,
                                      std::bind_front(&WorkDoneProgress::report, &progress), stop);
    Info description = info(*inputs.loaded.profile);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;
    log::info(fmt::format("read {} samples from {} in {:.2f} s", description.sample_count,
                          inputs.request.sources.front().string(), took.count()));
    return [&services, inputs = std::move(inputs), description = std::move(description)] {
      return services.profiles.put(inputs.request, inputs.loaded, description)->opened;
    };
  };
}

void bind_profile_methods(Services& services) {
  Router& router = services.server.router();
  router.request<OpenMethod>(
      Lane::load, [&](const OpenParams& params) { return open_profile(services, params); });
  router.request<InfoMethod>(
      [&](const ProfileParams& params) { return services.profiles.get(params.profile)->opened; });
  router.request<CloseMethod>([&](const ProfileParams& params) {
    services.profiles.close(params.profile);
    return Nothing{};
  });
}

}  // namespace emberline
