#pragma once
#include <functional>
#include <stop_token>

#include "daemon/state/state.h"

// The three usual shapes of a method that asks about a profile.
namespace emberline {

/// Binds a method whose result is `report(analysis, params)`. The analysis is of the view that
/// `adjust` makes of the request's view.
template <class Method, class Report, class Adjust = std::identity>
void bind_view_query(State& state, Report report, Adjust adjust = {}) {
  state.server.router().request<Method>(
      [&state, report, adjust](const typename Method::Params& params) {
        const Snapshot from = state.workspace.snapshot(params.profile);
        const View& view = adjust(params.view);
        return Work{from.must_wait_to_analyze(view) ? Lane::background : Lane::compute,
                    [report, params, view, from](const std::stop_token& stop) {
                      return typename Method::Result{report(from.analyze(view, stop), params),
                                                     {from.opened().revision}};
                    }};
      });
}

/// Binds a method whose result is `report(snapshot, params, stop)`. The report may wait, as for the
/// search for source files or for the disk.
template <class Method, class Report>
void bind_source_query(State& state, Report report) {
  state.server.router().request<Method>([&state, report](const typename Method::Params& params) {
    return Work{Lane::background, [report, params, from = state.workspace.snapshot(params.profile)](
                                      const std::stop_token& stop) {
                  return
                      typename Method::Result{report(from, params, stop), {from.opened().revision}};
                }};
  });
}

/// Binds a method whose result is `report(shown_profile, params, stop)`, which may wait too. The
/// result is empty while the editor shows no profile's costs.
template <class Method, class Report>
void bind_shown_query(State& state, Report report) {
  state.server.router().request<Method>([&state, report](const typename Method::Params& params) {
    return Work{Lane::background, [report, params, from = state.workspace.shown_profile()](
                                      const std::stop_token& stop) {
                  return from ? report(*from, params, stop) : typename Method::Result{};
                }};
  });
}

}  // namespace emberline
