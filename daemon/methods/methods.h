#pragma once
#include "daemon/state/state.h"

// Each file of this folder binds one group of the protocol's methods: it takes what a request needs
// from the state, and picks the lane. The work itself is done by the core, `editor` or
// `operations`.
namespace emberline {

/// Adds the handlers of all methods to the state's server.
void bind_methods(State& state);

void bind_session_methods(State& state);
void bind_document_methods(State& state);
void bind_profile_methods(State& state);
void bind_view_methods(State& state);
void bind_report_methods(State& state);
void bind_summary_methods(State& state);
void bind_time_methods(State& state);
void bind_source_methods(State& state);
void bind_annotation_methods(State& state);
void bind_native_methods(State& state);
void bind_export_methods(State& state);
void bind_record_methods(State& state);
void bind_server_methods(State& state);

}  // namespace emberline
