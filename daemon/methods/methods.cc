#include "daemon/methods/methods.h"

namespace emberline {

void bind_methods(State& state) {
  bind_session_methods(state);
  bind_document_methods(state);
  bind_profile_methods(state);
  bind_view_methods(state);
  bind_report_methods(state);
  bind_summary_methods(state);
  bind_time_methods(state);
  bind_source_methods(state);
  bind_annotation_methods(state);
  bind_native_methods(state);
  bind_export_methods(state);
  bind_record_methods(state);
  bind_server_methods(state);
}

}  // namespace emberline
