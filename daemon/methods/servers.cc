#include "daemon/methods/methods.h"
#include "daemon/operations/symbol_fetcher.h"
#include "daemon/pyroscope/client.h"
#include "daemon/rpc/progress.h"
#include "protocol/native_methods.h"

namespace emberline {
namespace {

/// Runs `change` on the event loop, unless the profile has been closed by then.
void post_if_open(State& state, ProfileId id, std::function<void()> change) {
  state.server.post([&state, id, change = std::move(change)] {
    if (state.profiles.all().contains(id)) change();
  });
}

/// Names and lines are shown as soon as they are there, since the source files may take long.
FetchedSymbols fetch_symbols(State& state, const ProfilePtr& old, const LoadRequest& request,
                             WorkDoneProgress& progress, const std::stop_token& stop) {
  SymbolFetcher fetcher(std::bind_front(&WorkDoneProgress::report, &progress), stop);
  if (!fetcher.has_servers() || !request.options.symbolize) return {};
  const ProfileId id = old->opened.profile;
  std::shared_ptr<const Profile> profile = old->inputs.profile;
  FetchedSymbols fetched{.binaries = fetcher.fetch_binaries(*profile, request.binary_search())};
  if (fetched.binaries > 0) {
    progress.report("reading the symbols", 1);
    const LoadedInputs inputs = load_inputs(request, stop);
    profile = inputs.profile;
    post_if_open(state, id, [&state, id, inputs, described = info(*profile)] {
      // If the file has been written again, the next reload will use the cache.
      if (stamps_of(inputs.request) == inputs.stamps)
        state.server.notify<ProfileChanged>(state.profiles.put(inputs, described, id)->opened);
    });
  }
  fetched.sources = fetcher.fetch_sources(*profile, request.folders, request.paths);
  if (fetched.sources > 0)
    post_if_open(state, id, [&state, id] { state.workspace.search_again(id); });
  fetched.warnings = fetcher.problems();
  return fetched;
}

}  // namespace

void bind_server_methods(State& state) {
  Router& router = state.server.router();
  router.request<FetchSymbolsMethod>([&](const FetchSymbolsParams& params) {
    const ProfilePtr profile = state.profiles.get(params.profile);
    LoadRequest request = profile->inputs.request;
    request.folders = state.workspace.folders();
    request.paths = state.workspace.settings();
    return Work{Lane::background, [&state, profile, request,
                                   token = params.work_done_token](const std::stop_token& stop) {
                  WorkDoneProgress progress(state.server, token, "Fetching symbols");
                  return fetch_symbols(state, profile, request, progress, stop);
                }};
  });
  router.request<PyroscopeLabelsMethod>([](const PyroscopeLabelsParams& params) {
    return Work{Lane::background, [params](const std::stop_token& stop) {
                  const auto query = pyroscope::Query::parse(params.query, pyroscope::now());
                  return PyroscopeLabels{
                      pyroscope::Client(params.pyroscope, 0, {}, stop).labels(query, params.name)};
                }};
  });
}

}  // namespace emberline
